// When its heap is full, V8 ends the process with a crash that nothing can catch. So long work looks ahead.
import { getHeapSpaceStatistics, getHeapStatistics } from "node:v8";
import { DiffreachError } from "./errors.ts";

/** The part of the heap's limit that is kept for young objects: three spaces of 16 MiB. */
const YOUNG_BYTES = 48 * 2 ** 20;
/** V8 collects garbage well before this share is in use, so most of it is alive. */
const MAX_SHARE = 0.9;

export function checkMemory(): void {
  const { heap_size_limit: limit, used_heap_size: used } = getHeapStatistics();
  const room = limit - YOUNG_BYTES;
  if (used < room * MAX_SHARE) return;
  const young = getHeapSpaceStatistics().filter(({ space_name: name }) => name.startsWith("new_"));
  if (young.reduce((rest, space) => rest - space.space_used_size, used) < room * MAX_SHARE) return;
  const megabytes = Math.round(room / 2 ** 20);
  throw new DiffreachError(
    `out of memory: Node's heap is limited to ${megabytes} MB`,
    `Run it again with NODE_OPTIONS=--max-old-space-size=${2 * megabytes}. What was indexed so far is kept.`,
  );
}
