// Paths that arrive as URIs.

/** Undoes percent-encoding. Some tools encode nothing, so a `%` that starts no valid sequence stays. */
export function decodePercents(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The address in a form that ends no link early, if it is one of the web. */
export function webAddress(text = ""): string | undefined {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const unsafe = /[^\w.~:/?#@!$&*+,;=%-]|%(?![\da-f]{2})/gi;
  return new URL(text).href.replace(unsafe, (character) => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
