// What every format of verdicts is given.
import type { Excerpts } from "../../classify/result.ts";

export interface WriterContext {
  readonly excerpts: Excerpts;
  /** Also write what a format leaves out by default, such as preexisting findings. */
  readonly all?: boolean;
  /** A review with a finding that must be fixed requests changes. It stands until someone dismisses it. */
  readonly requestChanges?: boolean;
  /** Hears what had to be cut to fit a host's caps, and what a format has no room for. */
  readonly onNotice?: (message: string) => void;
}
