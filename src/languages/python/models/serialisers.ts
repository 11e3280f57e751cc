// Libraries of which only one thing matters: loading their formats can run code.
import type { LibraryModel } from "../../models.ts";

const LOADERS = {
  PyYAML: "yaml.load yaml.load_all yaml.unsafe_load*",
  dill: "dill.load*",
  cloudpickle: "cloudpickle.load*",
  jsonpickle: "jsonpickle.decode jsonpickle.loads",
  joblib: "joblib.load",
  pandas: "pandas.read_pickle",
};

export const serialisers = Object.entries(LOADERS).map(
  ([library, names]): LibraryModel => ({ library, language: "python", sinks: { [names]: "deserialisation" } }),
);
