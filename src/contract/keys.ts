// A finding's key as people write it: like a commit id, its start will do.

export const SHORT_KEY_LENGTH = 12;

export const KEY_PREFIX = new RegExp(`^[0-9a-f]{${SHORT_KEY_LENGTH},64}$`);

export function isKeyPrefix(text: string): boolean {
  return KEY_PREFIX.test(text);
}

export function shortKey(key: string): string {
  return key.slice(0, SHORT_KEY_LENGTH);
}
