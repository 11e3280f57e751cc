// Which Python files can be part of an agent application, by the conventions of paths.
import { isPythonTest } from "../../languages/python/conventions.ts";

const SKIPPED_FOLDERS = new Set([
  ...["build", "dist", "target", "env", "venv", "node_modules", "__pycache__"],
  ...["fixtures", "_fixtures", "__fixtures__", "test-fixtures", "test_fixtures"],
  ...["golden", "goldens", "test_data", "testdata"],
  ...[".claude", ".git", ".hg", ".svn", ".cache", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".nox", ".tox"],
]);

/** Imports pass through the other files, but those are never agent files. */
export function isApplicationCode(path: string): boolean {
  const folders = path.split("/").slice(0, -1);
  const isSkipped = folders.some((folder) => SKIPPED_FOLDERS.has(folder) || folder.startsWith(".venv"));
  return path.endsWith(".py") && !isSkipped && !isPythonTest(path);
}
