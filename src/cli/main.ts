// The `diffreach` command.
import { watchOutput } from "./output.ts";
import { run } from "./program.ts";

watchOutput();

// If the work is left waiting for something that will never come, Node would exit as if all were well.
const complain = (): void => {
  console.error("diffreach: internal error: the run ended without an answer\nPlease report it.");
  process.exit(2);
};
process.on("beforeExit", complain);
run(process.argv.slice(2)).finally(() => process.off("beforeExit", complain));
