// Cuts text and lists to a length that a person will read, and shows that they were cut.

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** The first items, and then what `more` says of the number that is left out. */
export function capped<Item>(items: readonly Item[], most: number, more: (rest: number) => string): (Item | string)[] {
  return items.length > most ? [...items.slice(0, most), more(items.length - most)] : [...items];
}

/** `a, b and 3 more` */
export function listed(items: readonly string[], most = 5): string {
  return items.length > most ? `${items.slice(0, most).join(", ")} and ${items.length - most} more` : items.join(", ");
}

/** The two ends of a long list, with what `gap` says of the number between. A gap always stands for several. */
export function withoutMiddle(
  items: readonly string[],
  most: number,
  gap: (rest: number) => string,
): readonly string[] {
  if (items.length <= most + 1) return items;
  return [...items.slice(0, most / 2), gap(items.length - most), ...items.slice(-most / 2)];
}
