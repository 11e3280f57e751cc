// Tells fetch-history.sh which commits diffreach will want, by the code that diffreach itself decides that with.
// `named` prints the base that CI names. `ends` prints the base, merge base, head and, for a test merge, the request's
// own head; it fails if the checkout cannot tell them yet.
import { resolveEnds } from "../../dist/git/base.js";
import { ciTarget } from "../../dist/git/ci.js";
import { History } from "../../dist/git/history.js";
import { locate } from "../../dist/git/location.js";
import { DiffreachError } from "../../dist/support/errors.js";

try {
  if (process.argv[2] === "named") {
    console.log(ciTarget(process.env)?.commit ?? "");
  } else {
    const history = new History(locate("."));
    const { base, head, request } = resolveEnds(history, process.env.INPUT_BASE || undefined, "HEAD");
    console.log(base, history.mergeBase(base, [head]), head, request?.mergedHead ?? "");
  }
} catch (error) {
  if (!(error instanceof DiffreachError)) throw error;
  process.exitCode = 1;
}
