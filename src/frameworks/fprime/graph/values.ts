// How values pass through F Prime's generated code, and where outside input enters by it.
import type { InputKind } from "../../../languages/models.ts";
import type { CodeSymbol } from "../../../languages/resolver.ts";
import type { FrameworkValues, HandOver } from "../../framework.ts";
import type { ModelParts } from "./parts.ts";
import type { Meaning } from "./symbols.ts";
import type { Wiring } from "./wiring.ts";

/** The components through which bytes from the ground come up, and those that run what it has sent. */
const UPLINK = /(?:ComStub|Accumulator|Deframer|Router|Dispatcher|FileUplink|Sequencer)$/;
/** The types of the ports that carry such bytes. */
const PAYLOADS = /^(?:Fw\.(?:BufferSend|Com|Cmd)|Svc\.(?:ComData\w*|CmdSeqIn)|Drv\.ByteStream(?:Recv|Data))$/;
/** A buffer that only comes back to its owner. */
const RETURNS = /return/i;

export class PortValues implements FrameworkValues {
  readonly #parts: () => ModelParts;
  readonly #wiring: () => Wiring;

  constructor(parts: () => ModelParts, wiring: () => Wiring) {
    this.#parts = parts;
    this.#wiring = wiring;
  }

  /** A port's number is its own at each end. Events, telemetry and the other special ports serialise what they get. */
  handOverAt(element: CodeSymbol): HandOver | undefined {
    const { port, member } = this.#meaningOf(element)?.operation ?? {};
    if (port) return port.special ? undefined : { arguments: 1, parameters: 1 };
    if (member?.kind === "internalPort") return { arguments: 0, parameters: 0 };
    // An action or a guard takes the machine and the signal first.
    return member?.kind === "signal" ? { arguments: 0, parameters: 2 } : undefined;
  }

  inputFrom(element: CodeSymbol, to: number | "caller"): InputKind | undefined {
    const meaning = this.#meaningOf(element);
    if (!meaning) return undefined;
    const { member, port } = meaning.operation;
    if (to === "caller") return member?.kind === "parameter" ? "ground" : this.#fromDriverBehind(element);
    // The opcode and the sequence number come first.
    if (member?.kind === "command") return to >= 2 ? "ground" : undefined;
    if (!port || to === 0 || RETURNS.test(port.name)) return undefined;
    if (isUplink(meaning) && port.types.some((type) => PAYLOADS.test(type))) return "ground";
    return element.entryPoint === "port" ? "hardware" : undefined;
  }

  /** What an output port brings back from a driver. */
  #fromDriverBehind(port: CodeSymbol): InputKind | undefined {
    const meaning = this.#meaningOf(port);
    if (!meaning?.operation.port?.types.some((type) => type.startsWith("Drv."))) return undefined;
    const targets = this.#wiring().edgesFrom(port, "plain");
    const components = targets.flatMap(({ callee }) => this.#meaningOf(callee)?.owner.component?.name ?? []);
    return components.length === 0 || components.some((name) => name.startsWith("Drv.")) ? "hardware" : undefined;
  }

  #meaningOf(element: CodeSymbol): Meaning | undefined {
    return this.#parts().symbols.meaningOf(element);
  }
}

function isUplink({ owner }: Meaning): boolean {
  return UPLINK.test(owner.component?.name ?? "");
}
