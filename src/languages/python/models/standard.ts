// https://docs.python.org/3/library/
import type { LibraryModel } from "../../models.ts";

export const standard: LibraryModel = {
  library: "the standard library",
  language: "python",
  inputs: {
    "sys.argv sys.stdin os.environ os.environb os.getenv builtins.input getpass.getpass fileinput.input": "process",
    "argparse.ArgumentParser.parse_*": "process",
    "socket.socket.recv*": "hardware",
  },
};
