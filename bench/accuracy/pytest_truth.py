"""Makes call-graph truth for a Python checkout by tracing its pytest suite. See docs/truth.md."""

import argparse
import ast
import contextlib
import dis
import gc
import inspect
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import FunctionType, MethodType

METHOD = (
    "The repository's own test suite, traced with sys.monitoring on CPython {}.{}; each package function is paired with"
    " its direct parent frame (a generator, coroutine or @contextmanager function with the frame that called it) and"
    " the kind is read from the instruction and expression executing there. A pair seen in several ways keeps the first"
    " of call, implicit, indirect; module-level callers, lambdas as callees and finalizers are dropped. Pairs of kind"
    " library join a function to the nearest package function above it, where at most {} library frames and no test,"
    " import or event loop lie between."
)
KINDS = ("call", "implicit", "indirect", "library")
MAX_LIBRARY_FRAMES = 40
# What lies above these did not ask for what runs below them.
BARRIER = re.compile(r"^<frozen importlib|/asyncio/base_events\.py$")
TEST_PATH = re.compile(r"(^|/)(tests?/|tests?\.py$|test_[^/]*$|conftest\.py$)|_test\.py$")
SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def main():
    parser = argument_parser(__doc__, "x.calls.json")
    options = parser.parse_args()
    out = options.out.resolve()
    commit = enter_checkout(parser, options.checkout)
    modules = {os.path.realpath(path): Module(path) for path in product_files(options.package)}
    tests = {os.path.realpath(path) for path in python_files() if TEST_PATH.search(path)}
    # The checkout must win over an installed copy of the package.
    sys.path[:0] = [str(Path(package).resolve().parent) for package in options.package]

    tracer = Tracer(modules, tests)
    status = tracer.run_pytest(options.pytest_arguments)
    # Status 1 is failed tests, whose calls happened all the same.
    if status > 1 or not tracer.calls:
        parser.exit(2, f"pytest exited with {int(status)} after {len(tracer.calls)} calls within the package\n")

    functions = sorted(function for module in modules.values() for function in module.functions)
    numbers = {function: number for number, function in enumerate(functions)}
    truth = {
        "repo": options.name,
        "commit": commit,
        "method": METHOD.format(*sys.version_info[:2], MAX_LIBRARY_FRAMES),
        "complete": False,
        "functions": [[each.path, each.start, each.end, each.name] for each in functions],
        "calls": sorted([numbers[caller], numbers[callee], kind] for (caller, callee), kind in tracer.calls.items()),
    }
    out.write_text(json.dumps(truth, separators=(",", ":")) + "\n")


def argument_parser(description, example_out):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--name", required=True, help="OWNER/NAME of the repository")
    parser.add_argument("--package", required=True, action="append", help="a folder whose functions count")
    parser.add_argument("--out", required=True, type=Path, help=f"the {example_out} to write")
    parser.add_argument("checkout", type=Path)
    parser.add_argument("pytest_arguments", nargs=argparse.REMAINDER)
    return parser


def enter_checkout(parser, checkout):
    """Gives its commit."""
    if sys.version_info < (3, 12):
        parser.error("tracing needs Python 3.12 or later")
    os.chdir(checkout)
    if git("status", "--porcelain", "--untracked-files=no"):
        parser.error("the checkout has uncommitted changes, and truth names a commit")
    return git("rev-parse", "HEAD").strip()


def product_files(packages):
    return [path for path in python_files(*packages) if not TEST_PATH.search(path)]


def python_files(*folders):
    return [path for path in git("ls-files", "-z", "--", *folders).split("\0") if path.endswith(".py")]


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


@dataclass(frozen=True, order=True)
class Function:
    path: str
    start: int
    end: int
    name: str


class Module:
    """The functions and call expressions of one source file."""

    def __init__(self, path):
        self.path = path
        self.functions = []
        self.by_first_line = {}  # A code object starts at its first decorator.
        self.called_names = {}  # By where the call ends: a method call's instruction does not start where it does.
        self.imported_names = {}  # By alias.
        self._read(ast.parse(Path(path).read_bytes(), path), "", frozenset())

    def function_at(self, line):
        around = [function for function in self.functions if function.start <= line <= function.end]
        return max(around, default=None)

    def _read(self, node, scope, variables):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            function = Function(self.path, node.lineno, node.end_lineno, scope + node.name)
            variables |= variables_of(node)
            if not any(last_name(decorator) == "overload" for decorator in node.decorator_list):
                self.functions.append(function)
                self.by_first_line[min(part.lineno for part in (node, *node.decorator_list))] = function
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            scope += node.name + "."
            for decorator in node.decorator_list:
                self.called_names[decorator.end_lineno, decorator.end_col_offset] = last_name(decorator)
        elif isinstance(node, ast.Call):
            is_variable = isinstance(node.func, ast.Name) and node.func.id in variables
            self.called_names[node.end_lineno, node.end_col_offset] = None if is_variable else last_name(node.func)
        elif isinstance(node, ast.alias) and node.asname:
            self.imported_names[node.asname] = node.name
        for child in ast.iter_child_nodes(node):
            self._read(child, scope, variables)


def variables_of(function):
    """Parameters and assigned names. Calling one is indirect, even when it is named after its value."""
    nodes = list(ast.walk(function))
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return assigned | {node.arg for node in nodes if isinstance(node, ast.arg)}


def last_name(expression):
    """`c` for `a.b.c`; None for an expression that ends in no name."""
    return getattr(expression, "attr", None) or getattr(expression, "id", None)


class Tracer:
    """Records which of the modules' functions call which."""

    def __init__(self, modules, tests):
        self.calls = {}
        self._module_of = cache(lambda filename: modules.get(os.path.realpath(filename)))
        self._is_barrier = cache(lambda filename: BARRIER.search(filename) or os.path.realpath(filename) in tests)
        self._seen = set()
        self._created_by_call = set()
        self._collecting = False

    def run_pytest(self, arguments):
        import pytest

        monitoring, events = sys.monitoring, sys.monitoring.events
        monitoring.use_tool_id(monitoring.PROFILER_ID, "diffreach")
        monitoring.register_callback(monitoring.PROFILER_ID, events.PY_START, self._on_start)
        monitoring.register_callback(monitoring.PROFILER_ID, events.CALL, self._on_call)
        monitoring.set_events(monitoring.PROFILER_ID, events.PY_START | events.CALL)
        gc.callbacks.append(self._on_collection)
        try:
            return pytest.main(["-p", "no:cacheprovider", *arguments])
        finally:
            monitoring.set_events(monitoring.PROFILER_ID, 0)

    def _on_collection(self, phase, _details):
        """The garbage collector runs finalizers under whichever frame it interrupts."""
        self._collecting = phase == "start"

    def _on_start(self, code, _offset):
        if self._module_of(code.co_filename) is None or code.co_name.startswith("<") or code.co_name == "__del__":
            return sys.monitoring.DISABLE
        frame = sys._getframe(1)
        if frame.f_back and not self._collecting and id(code) not in self._created_by_call:
            self._record(frame.f_back, frame.f_back.f_lasti, code, frame)

    def _on_call(self, _code, offset, called, _first_argument):
        """A generator or coroutine starts under whoever resumes it, so its caller has to be noted here."""
        if type(called) is MethodType:
            called = called.__func__
        if type(called) is not FunctionType:
            return
        code = called.__code__
        if code.co_filename == contextlib.__file__:
            code = getattr(getattr(called, "__wrapped__", None), "__code__", code)
        if code.co_flags & SUSPENDS and not code.co_name.startswith("<"):
            self._created_by_call.add(id(code))
            self._record(sys._getframe(1), offset, code, None)

    def _record(self, parent, offset, code, frame):
        callee_module = self._module_of(code.co_filename)
        above = callee_module and self._nearest_in_package(parent)
        if not above:
            return
        # Code objects from different files can compare equal.
        sighting = (above.f_code.co_filename, above.f_code, offset if above is parent else None, code.co_filename, code)
        if sighting in self._seen:
            return
        self._seen.add(sighting)
        module = self._module_of(above.f_code.co_filename)
        caller = self._function_running(module, above.f_code)
        callee = callee_module.by_first_line.get(code.co_firstlineno)
        if caller and callee and callee.name.endswith(code.co_name):
            kind = kind_of_call(module, parent.f_code, offset, code, frame) if above is parent else "library"
            self.calls[caller, callee] = min(kind, self.calls.get((caller, callee), kind), key=KINDS.index)

    def _nearest_in_package(self, frame):
        for _ in range(MAX_LIBRARY_FRAMES + 1):
            if frame is None or self._is_barrier(frame.f_code.co_filename):
                return None
            if self._module_of(frame.f_code.co_filename):
                return frame
            frame = frame.f_back
        return None

    @staticmethod
    def _function_running(module, code):
        """Lambdas, generator expressions and class bodies belong to the function around them."""
        if code.co_name == "<module>":
            return None
        return module.by_first_line.get(code.co_firstlineno) or module.function_at(code.co_firstlineno)


def kind_of_call(module, parent_code, offset, code, frame):
    """`call` when the source names the callee, `implicit` when the language supplies it, otherwise `indirect`."""
    instruction = [each for each in dis.get_instructions(parent_code) if each.offset <= offset][-1]
    place = instruction.positions.end_lineno, instruction.positions.end_col_offset
    if not instruction.opname.startswith("CALL") or place not in module.called_names:
        return "implicit"
    written = module.called_names[place]
    names = {written, module.imported_names.get(written)}
    if code.co_name in names:
        return "call"
    if code.co_name in ("__init__", "__new__"):
        return "call" if constructed_class_name(code, frame) in names - {None} else "indirect"
    is_protocol = code.co_name.startswith("__") and (code.co_name == "__call__" or written is not None)
    return "implicit" if is_protocol else "indirect"


def constructed_class_name(code, frame):
    first = frame.f_locals.get(code.co_varnames[0]) if frame and code.co_argcount else None
    return getattr(first if code.co_name == "__new__" else type(first), "__name__", None)


if __name__ == "__main__":
    main()
