"""Breaks functions of a Python checkout one at a time, and records the tests that then fail. See docs/truth.md."""

import argparse
import ast
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from pytest_truth import enter_checkout, git, product_files

METHOD = (
    "Functions are drawn at random, with seed {}, and made to raise at once, one at a time. The whole suite is run for"
    " each. A function is drawn anew if no test fails, or if the suite cannot start."
)
OUTCOMES = "DIFFREACH_OUTCOMES"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", required=True, help="OWNER/NAME of the repository")
    parser.add_argument("--package", required=True, action="append", help="a folder whose functions count")
    parser.add_argument("--out", required=True, type=Path, help="the x.failures.json to write")
    parser.add_argument("--count", type=int, default=30, help="how many functions to break")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("pytest_arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    out = options.out.resolve()
    commit = enter_checkout(parser, options.checkout)
    tests = sorted(test for test, has_passed in run_suite(options.pytest_arguments).items() if has_passed)
    if not tests:
        parser.exit(2, "no test passes before anything is broken\n")
    functions = [(path, node) for path in product_files(options.package) for node in functions_in(path)]
    random.Random(options.seed).shuffle(functions)

    truth = {"repo": options.name, "commit": commit, "method": METHOD.format(options.seed), "tests": tests, "broken": []}
    for path, node in functions:
        patch, outcomes = run_broken(Path(path), node, options.pytest_arguments)
        failed = [number for number, test in enumerate(tests) if outcomes and not outcomes.get(test)]
        print(f"{path}:{node.lineno} {node.name}: {len(failed)} failed", file=sys.stderr)
        if failed:
            truth["broken"].append({"name": f"{node.name} ({path}:{node.lineno})", "patch": patch, "failed": failed})
            # A run is long, and what it has so far is truth too.
            out.write_text(json.dumps(truth, separators=(",", ":")) + "\n")
        if len(truth["broken"]) == options.count:
            break


def functions_in(path):
    """Those whose body has lines of its own."""
    nodes = ast.walk(ast.parse(Path(path).read_bytes(), path))
    functions = [node for node in nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
    lines = Path(path).read_bytes().splitlines()
    return [node for node in functions if lines[node.body[0].lineno - 1][: node.body[0].col_offset].isspace()]


def run_broken(path, function, arguments):
    """Gives the patch that breaks the function, and the outcomes with it."""
    original = path.read_bytes()
    lines = original.splitlines(keepends=True)
    first = function.body[0]
    at = min(part.lineno for part in (first, *getattr(first, "decorator_list", []))) - 1
    lines.insert(at, lines[at][: first.col_offset] + b'raise RuntimeError("broken")\n')
    try:
        path.write_bytes(b"".join(lines))
        return git("diff"), run_suite(arguments)
    finally:
        path.write_bytes(original)


def run_suite(arguments):
    """Whether each test passed, by node id. This file is the plug-in that notes it."""
    with tempfile.NamedTemporaryFile("r") as outcomes:
        search_path = [str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment = {**os.environ, OUTCOMES: outcomes.name, "PYTHONPATH": os.pathsep.join(search_path)}
        plug_ins = ["-p", Path(__file__).stem, "-p", "no:cacheprovider"]
        command = [sys.executable, "-m", "pytest", *plug_ins, "--tb=no", *arguments]
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=False)
        reports = [json.loads(line) for line in outcomes]
    failed = {test for test, has_failed in reports if has_failed}
    return {test: test not in failed for test, _ in reports}


def pytest_runtest_logreport(report):
    with open(os.environ[OUTCOMES], "a") as outcomes:
        print(json.dumps([report.nodeid, report.failed]), file=outcomes)


if __name__ == "__main__":
    main()
