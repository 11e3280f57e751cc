// Tickets in shared memory, by which one thread alone gets a batch that two may come to.

export function unclaimed(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

/** True for the first thread that asks. */
export function claim(ticket: Int32Array): boolean {
  return Atomics.exchange(ticket, 0, 1) === 0;
}
