// https://docs.python.org/3/library/
// The builtins and containers that hand their arguments on are in `resolve/libraries/builtins.ts`.
import type { LibraryModel } from "../../models.ts";

/** For the classes that are made to be subclassed, and whose methods nearly all call each other. */
const EVERY_METHOD = "* _* __call__";

export const standard: LibraryModel = {
  library: "the standard library",
  language: "python",
  functions: {
    "importlib.import_module pkgutil.resolve_name pydoc.locate": { calls: "0@import", returns: "0@import any" },
    "importlib.metadata.entry_points": { makes: "importlib.metadata.EntryPoints" },
    "threading.Timer": { parameters: ["interval", "function"], makes: "threading.Thread", holds: "function" },
  },
  classes: {
    "threading.Thread multiprocessing.Process multiprocessing.*.Process threading.Timer": {
      hooks: "run",
      methods: {
        __init__: { parameters: ["group", "target"], holds: "target" },
        start: { calls: "self.run" },
        run: { calls: "held" },
      },
    },
    "importlib.metadata.EntryPoints": {
      methods: { "__iter__ __getitem__": { makes: "importlib.metadata.EntryPoint" }, select: { returns: "self" } },
    },
    "importlib.metadata.EntryPoint": { methods: { load: { returns: "any" } } },
    "logging.*": { hooks: "emit handle handleError format* filter flush close process createLock *Rollover" },
    "ast.Node*": {
      hooks: "visit visit_* generic_visit",
      methods: { "visit generic_visit": { calls: "self.visit self.visit_* self.generic_visit", returns: "any" } },
    },
    "cmd.* http.* socketserver.* wsgiref.* xmlrpc.*": {
      hooks: "do_* help_* complete_* log_* handle* server_* process_* setup finish default emptyline pre* post*",
      methods: { "cmdloop onecmd": { calls: "self.do_* self.default self.emptyline self.pre* self.post*" } },
    },
    "json.*coder": { hooks: "default encode iterencode decode", methods: { encode: { calls: "self.default" } } },
    "enum.*": { hooks: "_missing_ _generate_next_value_" },
    "builtins.*Error builtins.*Exception builtins.*Warning": { hooks: "__str__" },
    "builtins.dict collections.*dict collections.*Dict collections.Counter typing.Dict": { hooks: "__missing__" },
    "collections.abc.*Mapping typing.*Mapping": {
      methods: {
        get: { calls: "self.__getitem__", returns: "self.__getitem__() 1" },
        keys: { calls: "self.__iter__ self.__len__", returns: "self" },
        "values items": { calls: "self.__iter__ self.__len__ self.__getitem__", returns: "any" },
        "pop popitem clear": { calls: "self.__iter__ self.__getitem__ self.__delitem__", returns: "any" },
        "update setdefault": { calls: "self.__getitem__ self.__setitem__", returns: "any" },
      },
      hooks: "__getitem__ __iter__ __len__ __contains__",
    },
    "collections.abc.* typing.Mutable* typing.Sequence": {
      hooks: "__getitem__ __setitem__ __delitem__ __iter__ __len__ __contains__ insert add discard",
      methods: {
        "append extend": { calls: "self.insert self.__len__" },
        "index count": { calls: "self.__getitem__ self.__iter__" },
      },
    },
    "argparse.ArgumentParser": {
      hooks: EVERY_METHOD,
      methods: { "parse_* print_*": { calls: "self.error self.format_* self._*" } },
    },
    "html.* xml.* asyncio.* argparse.* optparse.* io.* codecs.* importlib.* urllib.* textwrap.* string.* pickle.* configparser.* code.* reprlib.*":
      { hooks: EVERY_METHOD },
  },
  inputs: {
    "sys.argv sys.stdin os.environ os.environb os.getenv builtins.input getpass.getpass fileinput.input": "process",
    "argparse.ArgumentParser.parse_*": "process",
    "socket.socket.recv*": "hardware",
    "http.server.*RequestHandler.path http.server.*RequestHandler.headers http.server.*RequestHandler.rfile": "request",
    "socketserver.*RequestHandler.request socketserver.*RequestHandler.rfile": "request",
  },
  sinks: {
    "os.system os.popen os.exec* os.spawn* os.posix_spawn* asyncio.create_subprocess_*": "shell",
    "subprocess.run subprocess.call subprocess.check_* subprocess.Popen subprocess.get*output": "shell",
    "builtins.eval builtins.exec builtins.compile": "eval",
    "pickle.load* marshal.load* shelve.open": "deserialisation",
    // The cursor of any driver, by PEP 249.
    "*.execute *.executemany *.executescript": "sql",
  },
};
