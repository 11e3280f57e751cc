// The operating systems and processors for which code can be built, as sets that fit in one number.

const SYSTEMS = [
  ...["windows", "cygwin", "linux", "android", "darwin", "freebsd", "netbsd", "openbsd", "solaris", "aix", "zos"],
  ...["haiku", "hurd", "qnx", "fuchsia", "vxworks", "rtems", "zephyr", "freertos", "emscripten", "another system"],
];
const PROCESSORS = ["x86", "arm", "powerpc", "mips", "riscv", "s390", "another processor"];

/** A bit for each system and for each processor. Code can be built if it has one of each. */
export type Platforms = number;

export const ALL_SYSTEMS: Platforms = 2 ** SYSTEMS.length - 1;
export const ALL_PLATFORMS: Platforms = 2 ** (SYSTEMS.length + PROCESSORS.length) - 1;
export const ALL_PROCESSORS: Platforms = ALL_PLATFORMS & ~ALL_SYSTEMS;

/** Either some systems with any processor, or some processors with any system. */
export function platformsNamed(names: string): Platforms {
  const all = [...SYSTEMS, ...PROCESSORS];
  const bits = names.split(" ").reduce((set, name) => set | (1 << all.indexOf(name)), 0);
  return bits | (bits & ALL_SYSTEMS ? ALL_PROCESSORS : ALL_SYSTEMS);
}

/** Nearly every other system has a POSIX layer. */
export const POSIX: Platforms = ALL_PLATFORMS & ~(platformsNamed("windows") & ALL_SYSTEMS);

/** What a word in a path may stand for. A port for one system often serves its relatives. */
export const PLATFORM_WORDS: ReadonlyMap<string, Platforms> = new Map(
  Object.entries({
    "win win32 win64 windows": platformsNamed("windows"),
    "unix posix": POSIX,
    linux: platformsNamed("linux android"),
    "darwin apple mac macos macosx osx ios": platformsNamed("darwin"),
    "freebsd dragonfly": platformsNamed("freebsd"),
    "solaris sunos illumos": platformsNamed("solaris"),
    "aix ibmi": platformsNamed("aix"),
    "zos os390": platformsNamed("zos"),
    "x86 x64 i386 amd64": platformsNamed("x86"),
    "arm arm64 aarch64": platformsNamed("arm"),
    "ppc ppc64 powerpc": platformsNamed("powerpc"),
    ...Object.fromEntries(
      "cygwin android netbsd openbsd haiku hurd qnx fuchsia vxworks rtems zephyr freertos emscripten mips riscv s390"
        .split(" ")
        .map((name) => [name, platformsNamed(name)]),
    ),
  }).flatMap(([words, platforms]) => words.split(" ").map((word) => [word, platforms] as const)),
);
