// What people write to accept a finding: its key, or a comment.

export const ACCEPT_MARK = "diffreach-accept";

/** As with a commit id, the start of a key will do. */
export const SHORT_KEY_LENGTH = 12;

export const KEY_PREFIX = new RegExp(`^[0-9a-f]{${SHORT_KEY_LENGTH},64}$`);

export function isKeyPrefix(text: string): boolean {
  return KEY_PREFIX.test(text);
}

export function shortKey(key: string): string {
  return key.slice(0, SHORT_KEY_LENGTH);
}
