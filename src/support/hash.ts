// A quick hash of short texts. A call of node:crypto for each would take longer than the work that it serves.

/** FNV-1a, as a signed 32-bit integer. For uses in which a collision costs only time. */
export function hash32(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}
