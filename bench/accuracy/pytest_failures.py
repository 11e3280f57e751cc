"""Breaks functions of a Python checkout one at a time, and records the tests that then fail. See docs/truth.md."""

import ast
import json
import os
import pickle
import random
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from pytest_truth import argument_parser, enter_checkout, git, product_files

METHOD = (
    "Functions that the tests enter are drawn at random, with seed {}, and made to raise at once, one at a time. Each"
    " test file that entered the function is run again, and all are if it ran on import. A function is drawn anew if no"
    " test fails, or if the suite cannot start."
)
REPORT_FILE = "DIFFREACH_REPORT_FILE"


def main():
    parser = argument_parser(__doc__, "x.failures.json")
    parser.add_argument("--count", type=int, default=30, help="how many functions to break")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    out = options.out.resolve()
    commit = enter_checkout(parser, options.checkout)
    passed, entered = run_suite(options.pytest_arguments)
    tests = sorted(test for test, has_passed in passed.items() if has_passed)
    if not tests:
        parser.exit(2, "no test passes before anything is broken\n")
    functions = [(path, node) for path in product_files(options.package) for node in functions_in(path)]
    random.Random(options.seed).shuffle(functions)

    truth = {"repo": options.name, "commit": commit, "method": METHOD.format(options.seed), "tests": tests, "broken": []}
    for path, node in functions:
        files = entered.get((os.path.realpath(path), first_line(node)))
        if not files:
            continue
        others = set() if "" in files else {file_of(test) for test in passed} - files
        patch, outcomes = run_broken(Path(path), node, [*options.pytest_arguments, *map("--ignore={}".format, others)])
        rerun = [(number, test) for number, test in enumerate(tests) if outcomes and file_of(test) not in others]
        failed = [number for number, test in rerun if not outcomes.get(test)]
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


def first_line(statement):
    return min(part.lineno for part in (statement, *getattr(statement, "decorator_list", [])))


def file_of(test):
    return test.partition("::")[0]


def run_broken(path, function, arguments):
    """Gives the patch that breaks the function, and the outcomes with it."""
    original = path.read_bytes()
    lines = original.splitlines(keepends=True)
    first = function.body[0]
    at = first_line(first) - 1
    lines.insert(at, lines[at][: first.col_offset] + b'raise RuntimeError("broken")\n')
    try:
        path.write_bytes(b"".join(lines))
        return git("diff"), run_suite(arguments)[0]
    finally:
        path.write_bytes(original)


def run_suite(arguments):
    """Gives whether each test passed, and for each function the test files that entered it: "" on import."""
    with tempfile.NamedTemporaryFile("rb") as report:
        search_path = [str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment = {**os.environ, REPORT_FILE: report.name, "PYTHONPATH": os.pathsep.join(search_path)}
        plug_ins = ["-p", Path(__file__).stem, "-p", "no:cacheprovider"]
        command = [sys.executable, "-m", "pytest", *plug_ins, "--tb=no", *arguments]
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=False)
        return pickle.load(report) if report.peek() else ({}, {})


def pytest_addoption(pluginmanager):
    """This file is also the plug-in of those runs. No hook comes sooner, so it sees what runs on import."""
    pluginmanager.register(Recorder())


class Recorder:
    def __init__(self):
        self._passed, self._entered, self._file = {}, {}, ""
        self._checkout = os.getcwd()
        monitoring = sys.monitoring
        monitoring.use_tool_id(monitoring.PROFILER_ID, "diffreach")
        monitoring.register_callback(monitoring.PROFILER_ID, monitoring.events.PY_START, self._on_start)
        monitoring.set_events(monitoring.PROFILER_ID, monitoring.events.PY_START)

    def _on_start(self, code, _offset):
        if not code.co_filename.startswith(self._checkout):
            return sys.monitoring.DISABLE
        files = self._entered.setdefault((code.co_filename, code.co_firstlineno), set())
        if self._file not in files:
            files.update([self._file, ""] if is_importing(sys._getframe()) else [self._file])

    def pytest_runtest_logstart(self, nodeid):
        self._file = file_of(nodeid)

    def pytest_runtest_logreport(self, report):
        self._passed[report.nodeid] = self._passed.get(report.nodeid, True) and not report.failed

    def pytest_sessionfinish(self):
        sys.monitoring.set_events(sys.monitoring.PROFILER_ID, 0)
        Path(os.environ[REPORT_FILE]).write_bytes(pickle.dumps((self._passed, self._entered)))


def is_importing(frame):
    """A module that the first test happens to import would fail in every later one too."""
    return any(each.f_code.co_filename.startswith("<frozen importlib") for each, _ in traceback.walk_stack(frame))


if __name__ == "__main__":
    main()
