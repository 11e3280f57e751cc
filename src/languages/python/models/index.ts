import type { LibraryModel } from "../../models.ts";
import { flask } from "./flask.ts";
import { standard } from "./standard.ts";

export const PYTHON_MODELS: readonly LibraryModel[] = [standard, flask];
