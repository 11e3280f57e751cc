/** Reads a stream one item at a time, on demand. */
export class Cursor<Item> {
  readonly #items: AsyncIterator<Item>;
  #next: Promise<IteratorResult<Item>> | undefined;

  constructor(items: AsyncIterable<Item>) {
    this.#items = items[Symbol.asyncIterator]();
  }

  async peek(): Promise<Item | undefined> {
    this.#next ??= this.#items.next();
    const { done, value } = await this.#next;
    return done ? undefined : value;
  }

  async take(): Promise<Item | undefined> {
    const item = await this.peek();
    this.#next = undefined;
    return item;
  }

  async close(): Promise<void> {
    const closing = this.#items.return?.();
    // A stream ends only after the read that is under way, which may wait for ever.
    if (this.#next) Promise.allSettled([this.#next, closing]);
    else await closing;
  }
}
