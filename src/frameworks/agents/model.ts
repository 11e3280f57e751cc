// Agents and what is bound to them, as read from one snapshot.

import type { Call } from "../../languages/python/code.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Capability, Sdk } from "./sdk.ts";
import type { CallFrame, Region, TermMention, TracedTerm } from "./trace/terms.ts";

export interface AgentIdentity {
  /** Its `name=` in ADK; in the OpenAI SDK its variable, else its `name=`. */
  readonly name: string;
  /** The file that constructs it. */
  readonly path: string;
  /** The qualified name of the function that constructs it, which tells namesakes in one file apart. */
  readonly within: string;
  /** Its `name=`, if that is known. It tells apart the agents that one variable holds in turn. */
  readonly label: string;
}

export interface Agent extends AgentIdentity {
  readonly sdk: Sdk | undefined;
  readonly line: number;
  /** The symbol whose code constructs it. */
  readonly owner: CodeSymbol;
  /** Several when branches construct it under the same name. */
  readonly constructions: Call[];
  readonly bindings: AgentBinding[];
  /** Where its `model=` can come from. */
  readonly models: { readonly origin: TracedTerm; readonly construction: TracedTerm }[];
  /** The capabilities that may hold more than `bindings` shows. */
  readonly unread: Set<Capability>;
}

export type BindingKind = "tool" | "handoff" | "sub-agent" | "mcp-server" | "capability" | "node";

/** One thing that an agent can use. */
export interface AgentBinding {
  readonly kind: BindingKind;
  readonly capability: Capability;
  /** As the model sees it. For a handoff or a sub-agent, the name of the target. */
  readonly name: string;
  /** The agent that gets control. */
  readonly target?: AgentIdentity;
  /** The functions of the repository that run when it is used. */
  readonly functions: readonly CodeSymbol[];
  /** The functions and classes that it is. */
  readonly definitions: readonly CodeSymbol[];
  /** The classes that describe its parameters. */
  readonly schemas: readonly CodeSymbol[];
  /** The functions of the repository that decorate it. */
  readonly decorators: readonly CodeSymbol[];
  readonly options: readonly Options[];
  /** Where it is put in a list. */
  readonly listed: Region;
  /** The code that it passes through, from the agent on. */
  readonly trail: readonly Region[];
  /** The names and calls by which it gets to the agent. */
  readonly mentions: readonly TermMention[];
  /** The calls that pass it in as an argument. */
  readonly callers: readonly CallFrame[];
}

/** What a binding is made with: the arguments of a call, or what a nested function captures. */
export interface Options {
  readonly term: TracedTerm;
  /** For a wrapper, the keyword or position of what it wraps, which is no option. */
  readonly wrapped?: string | 0;
  /** The one keyword that counts, if not all do. */
  readonly only?: string;
}

/** A place where more may be bound than was read. */
export interface BindingGap {
  readonly path: string;
  readonly line: number;
  readonly message: string;
}

export function identityKey({ path, within, name, label }: AgentIdentity): string {
  return [path, within, name, label].join("\n");
}
