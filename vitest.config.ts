import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/support/setup.ts"],
    // The default leaves a core idle, and the tests mostly wait for git.
    maxWorkers: "100%",
    // Loading the source afresh for each file would take a fifth of the time.
    isolate: false,
    unstubEnvs: true,
    // Tests start real git processes and workers, which a busy machine can delay.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Removing the thousands of scratch repositories takes long on a slow disk.
    teardownTimeout: 600_000,
  },
});
