// Agents and what is bound to them, as read from one snapshot.
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Capability, Sdk } from "./sdk.ts";
import type { Listing, Region } from "./trace/terms.ts";

export interface AgentIdentity {
  /** Its `name=` in ADK; in the OpenAI SDK its variable, else its `name=`. */
  readonly name: string;
  /** The file that constructs it. */
  readonly path: string;
  /** The qualified name of the function that constructs it, which tells namesakes in one file apart. */
  readonly within: string;
}

export interface Agent extends AgentIdentity {
  readonly sdk: Sdk | undefined;
  readonly line: number;
  /** The symbol whose code constructs it. */
  readonly owner: CodeSymbol;
  readonly bindings: Binding[];
  /** The capabilities that may hold more than `bindings` shows. */
  readonly unread: Set<Capability>;
}

export type BindingKind = "tool" | "handoff" | "sub-agent" | "mcp-server";

/** One thing that an agent can use. */
export interface Binding {
  readonly kind: BindingKind;
  readonly capability: Capability;
  /** As the model sees it. For a handoff or a sub-agent, the name of the target. */
  readonly name: string;
  /** The agent that gets control. */
  readonly target?: AgentIdentity;
  /** The functions of the repository that run when it is used. */
  readonly functions: readonly CodeSymbol[];
  /** The code that says what it is. It has changed when one of these has. */
  readonly parts: readonly Part[];
  /** Where it is put in a list. */
  readonly listed: Listing;
  /** The code that it passes through, from the agent on. */
  readonly trail: readonly Region[];
}

export type Part =
  /** A function, a class, or a global that an option refers to. */
  | { readonly kind: "definition"; readonly region: Region }
  /** A call that makes a tool or wraps one. The `wrapped` argument has parts of its own. */
  | { readonly kind: "options"; readonly region: Region; readonly callee: string; readonly wrapped?: string };

/** A place where more may be bound than was read. */
export interface Gap {
  readonly path: string;
  readonly line: number;
  readonly message: string;
}

export function identityKey({ path, within, name }: AgentIdentity): string {
  return [path, within, name].join("\n");
}
