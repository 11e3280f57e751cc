// Paths that arrive as URIs.

/** Undoes percent-encoding. Some tools encode nothing, so a `%` that starts no valid sequence stays. */
export function decodePercents(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
