// Other tools that build a call graph, each run in a scratch checkout with a scratch home folder.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchPath } from "./measure.mjs";

const PEERS = {
  "@colbymchenry/codegraph": { index: ["init", "--yes"], callers: ["callers"], update: ["sync"] },
  "@optave/codegraph": { index: ["build"], callers: ["query"], update: ["build"] },
  gitnexus: { index: ["analyze"], callers: ["context"], update: ["analyze"] },
};

/** No telemetry, update check, download or process that outlives the run. */
const OFFLINE = {
  DO_NOT_TRACK: "1",
  CODEGRAPH_TELEMETRY: "0",
  CODEGRAPH_NO_UPDATE_CHECK: "1",
  CODEGRAPH_NO_DOWNLOAD: "1",
  CODEGRAPH_NO_DAEMON: "1",
  NO_UPDATE_CHECK: "1",
  NO_UPDATE_NOTIFIER: "1",
  GITNEXUS_LBUG_EXTENSION_INSTALL: "never",
};

/** Each has a `name`, and `run` if it is installed under `folder`. `run` makes what `measure` takes. */
export function peersIn(folder, node) {
  return Object.entries(PEERS).map(([name, verbs]) => {
    const root = join(folder, "node_modules", name);
    if (!existsSync(root)) return { name };
    const { bin, version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const env = { PATH: process.env.PATH, HOME: scratchPath("home"), ...OFFLINE };
    mkdirSync(env.HOME);
    const program = [node, join(root, Object.values(bin)[0])];
    const run = (verb, cwd, ...args) => ({ command: [...program, ...verbs[verb], ...args], cwd, env });
    return { name: `${name} ${version}`, run };
  });
}
