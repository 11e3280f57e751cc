// Sets of builds. A build makes some choices: a system, a processor, a board, a deployment. It links one program.
import { ALL_PLATFORMS, ALL_PROCESSORS, ALL_SYSTEMS, type Platforms } from "../../languages/platforms.ts";
import { remembered } from "../../support/collections.ts";

/** A field of bits for each choice, with a bit for each option that is left. The fields not yet made are full. */
export type OptionBits = bigint;

export const ANY_OPTIONS: OptionBits = -1n;
export const NO_OPTIONS: OptionBits = 0n;

/** The builds in which all of a path exists. Equal ones are the same object. */
export interface Presence {
  readonly options: OptionBits;
  /** The file of the one program that the path has entered. */
  readonly program?: string;
}

export const EVERYWHERE: Presence = { options: ANY_OPTIONS };

/** A symbol is visited for this many programs, and then once for all of them. */
const MAX_PROGRAMS = 4;
/** Past this many visits, the next stands for all the builds of the earlier ones too. */
const MAX_PRESENCES = 16;

export class Choices {
  readonly #fields = [BigInt(ALL_SYSTEMS), BigInt(ALL_PROCESSORS)];
  readonly #known = new Map<string | undefined, Map<OptionBits, Presence>>();
  #nextBit = BigInt(ALL_PLATFORMS + 1);

  /** Adds a choice. The result confines it to some of its options. */
  add<Option>(all: readonly Option[]): (some: readonly Option[]) => OptionBits {
    const bits = new Map(all.map((option, position) => [option, this.#nextBit << BigInt(position)]));
    const field = (this.#nextBit << BigInt(all.length)) - this.#nextBit;
    this.#nextBit += field;
    if (field !== 0n) this.#fields.push(field);
    return (some) =>
      some.reduce((options, option) => options | (bits.get(option) ?? 0n), field === 0n ? NO_OPTIONS : ~field);
  }

  /** Undefined if some choice has no option left. */
  narrow(presence: Presence, options: OptionBits): Presence | undefined {
    if (options === ANY_OPTIONS) return presence;
    const left = presence.options & options;
    if (left === presence.options) return presence;
    return this.#fields.every((field) => left & field) ? this.presence(left, presence.program) : undefined;
  }

  presence(options: OptionBits, program: string | undefined): Presence {
    if (options === ANY_OPTIONS && program === undefined) return EVERYWHERE;
    const ofProgram = remembered(this.#known, program, () => new Map<OptionBits, Presence>());
    return remembered(ofProgram, options, () => ({ options, program }));
  }

  /**
   * The presence in which to visit a symbol again, or undefined if the earlier visits cover this one.
   * It is wider than the one asked for where there would be too many, which adds paths but loses none.
   */
  beyond(earlier: readonly Presence[], wanted: Presence): Presence | undefined {
    if (this.#areCovering(earlier, wanted)) return undefined;
    const programs = new Set(earlier.map(({ program }) => program)).add(wanted.program);
    if (earlier.length < MAX_PRESENCES && programs.size <= MAX_PROGRAMS) return wanted;
    const joined = earlier.length < MAX_PRESENCES ? [] : earlier;
    return this.presence(
      joined.reduce((options, each) => options | each.options, wanted.options),
      undefined,
    );
  }

  /** Several visits add up where they fall short in the same one choice: Unix and Windows make any system. */
  #areCovering(earlier: readonly Presence[], { options, program }: Presence): boolean {
    const missed = earlier.flatMap((each) => ((each.program ?? program) === program ? options & ~each.options : []));
    return (
      missed.includes(0n) ||
      this.#fields.some((field) => missed.reduce((all, one) => (one & ~field ? all : all & one), field) === 0n)
    );
  }
}

export function onPlatforms(platforms: Platforms): OptionBits {
  return ~BigInt(ALL_PLATFORMS & ~platforms);
}
