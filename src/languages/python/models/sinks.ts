// The calls of common libraries that run, or build objects from, the text that they are given.
import type { LibraryModel } from "../../models.ts";

export const sinks: LibraryModel = {
  library: "sinks",
  language: "python",
  sinks: {
    "os.system os.popen os.exec* os.spawn* asyncio.create_subprocess_*": "shell",
    "subprocess.run subprocess.call subprocess.check_* subprocess.Popen subprocess.get*output": "shell",
    "builtins.eval builtins.exec builtins.compile flask.render_template_string jinja2.Template": "eval",
    "pickle.load* marshal.load* dill.load* cloudpickle.load* shelve.open jsonpickle.decode": "deserialisation",
    "yaml.load yaml.load_all yaml.unsafe_load* joblib.load torch.load pandas.read_pickle": "deserialisation",
    "*.execute *.executemany *.executescript *.objects.raw *.RawSQL sqlalchemy.text sqlalchemy.sql.text": "sql",
  },
};
