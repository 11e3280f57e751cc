// Masking leaves about half of a file blank, and the parser is as slow over a blank as over a letter.

export interface Squeezed {
  /** The text with each run of white space cut to its first character. */
  readonly text: string;
  /** For one of its offsets, that in the whole text. The first blank after a token is kept, so ends map as starts do. */
  readonly offsetOf: (offset: number) => number;
}

const SPACE = 32;

/** `shift` is added to every offset. */
export function squeeze(whole: string, shift = 0): Squeezed {
  const units = new Uint16Array(whole.length);
  const offsets = new Int32Array(whole.length + 1);
  let length = 0;
  for (let at = 0, previous = SPACE; at < whole.length; at++) {
    const unit = whole.charCodeAt(at);
    if (unit > SPACE || previous > SPACE) {
      units[length] = unit;
      offsets[length++] = at;
    }
    previous = unit;
  }
  offsets[length] = whole.length;
  const offsetOf = (offset: number): number => (offsets[offset] ?? whole.length) + shift;
  return { text: Buffer.from(units.buffer, 0, 2 * length).toString("utf16le"), offsetOf };
}
