// What names a side of a change: a commit id, or the digest of uncommitted work.

export const DIGEST_PREFIX = "sha256:";
const SHORTEST_ID = 7;

/** Whether the text is this commit id or digest, possibly shortened. A name that can move never is. */
export function namesId(text: string, id: string): boolean {
  const digits = (name: string): string => name.trim().toLowerCase().replace(DIGEST_PREFIX, "");
  return digits(text).length >= SHORTEST_ID && digits(id).startsWith(digits(text));
}

export function isId(text: string): boolean {
  return /^(sha256:)?[0-9a-f]{7,64}$/i.test(text.trim());
}

export function isUncommitted(id: string): boolean {
  return id.startsWith(DIGEST_PREFIX);
}

export function shortId(id: string): string {
  return id.slice(0, isUncommitted(id) ? DIGEST_PREFIX.length + 10 : 10);
}
