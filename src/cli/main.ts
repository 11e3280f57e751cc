#!/usr/bin/env node
// The `diffreach` command.
import { run } from "./program.ts";

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit();
  console.error(`diffreach: cannot write the result: ${error.message}`);
  process.exit(2);
});

await run(process.argv.slice(2));
