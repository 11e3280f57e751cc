#!/usr/bin/env node
// The `diffreach` command.
import { run } from "./program.ts";

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit();
  console.error(`diffreach: cannot write the result: ${error.message}`);
  process.exit(2);
});

// If the work is left waiting for something that will never come, Node would exit as if all were well.
const complain = (): void => {
  console.error("diffreach: internal error: the run ended without an answer\nPlease report it.");
  process.exit(2);
};
process.on("beforeExit", complain);
run(process.argv.slice(2)).finally(() => process.off("beforeExit", complain));
