// Names that Python itself provides.

/** The top-level modules of the standard library, in any version from 3.8 on. */
const STANDARD_MODULES = words(`
__future__ _thread abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop
base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections
colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses
dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler
fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp
gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword
lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt
multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb
pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile
pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets
select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile
sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog
tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize tomllib trace
traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave
weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`);

const BUILTIN_FUNCTIONS = words(`
abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex copyright
credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash
help hex id input int isinstance issubclass iter len license list locals map max memoryview min next object oct open
ord pow print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type
vars zip`);
const BUILTIN_CLASS =
  /(?:Error|Exception|Warning|Exit|Interrupt|Iteration|ExceptionGroup)$|^(?:NotImplemented|Ellipsis|__\w+__)$/;

export const SCALAR_TYPES = words("str bytes bytearray int float complex bool memoryview slice range");

/** The attributes of strings, bytes and numbers. */
export const SCALAR_ATTRIBUTES = words(`
capitalize casefold center count decode encode endswith expandtabs find format format_map hex index isalnum isalpha
isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip
partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith
strip swapcase title translate upper zfill bit_length to_bytes is_integer real imag append extend`);

export const MAPPING_METHODS = words("clear copy get items keys move_to_end pop popitem setdefault update values");

/** The methods of lists, sets, deques, queues and generators. */
export const COLLECTION_METHODS = words(`
add append appendleft clear close copy count difference discard extend extendleft get get_nowait index insert
intersection issubset issuperset pop popleft put put_nowait remove reverse rotate send sort throw union update`);

export function isBuiltin(name: string): boolean {
  return BUILTIN_FUNCTIONS.has(name) || BUILTIN_CLASS.test(name);
}

export function isBuiltinAttribute(name: string): boolean {
  return SCALAR_ATTRIBUTES.has(name) || MAPPING_METHODS.has(name) || COLLECTION_METHODS.has(name);
}

export function isStandard(dottedName: string): boolean {
  return STANDARD_MODULES.has(dottedName.replace(/\..*/, ""));
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
