// The branches of `#if` that the macros of compilers confine to some platforms.
import type { PlatformRegion } from "../facts.ts";
import { ALL_PLATFORMS, ALL_PROCESSORS, ALL_SYSTEMS, type Platforms, POSIX, platformsNamed } from "../platforms.ts";
import { type Branch, branchesOf, isSkipped, type Macros } from "./conditionals.ts";
import { cppConventions } from "./conventions.ts";

/** Each is defined on all the platforms named. */
const ALWAYS = {
  "_WIN32 WIN32": "windows",
  __CYGWIN__: "cygwin",
  "__linux__ __linux": "linux android",
  __ANDROID__: "android",
  __APPLE__: "darwin",
  __NetBSD__: "netbsd",
  __OpenBSD__: "openbsd",
  __sun: "solaris",
  _AIX: "aix",
  __MVS__: "zos",
  __HAIKU__: "haiku",
  __GNU__: "hurd",
  __QNX__: "qnx",
  __Fuchsia__: "fuchsia",
  __rtems__: "rtems",
  __ZEPHYR__: "zephyr",
  __EMSCRIPTEN__: "emscripten",
  __riscv: "riscv",
  __s390__: "s390",
};

/** Each is defined on no other platform, but may be missing on these. */
const ONLY = {
  "_WIN64 _MSC_VER __MINGW32__ __MINGW64__ _WINDOWS OS_WIN": "windows",
  "__FreeBSD__ __DragonFly__": "freebsd",
  __PASE__: "aix",
  __VXWORKS__: "vxworks",
  "__x86_64__ __amd64__ __i386__ _M_X64 _M_AMD64 _M_IX86": "x86",
  "__arm__ __aarch64__ _M_ARM _M_ARM64": "arm",
  "__powerpc__ __powerpc64__ __PPC__ __PPC64__": "powerpc",
  __mips__: "mips",
};

const MACROS = new Map<string, { readonly platforms: Platforms; readonly isAlways?: boolean }>([
  ...[ALWAYS, ONLY].flatMap((table) =>
    Object.entries(table).flatMap(([names, where]) =>
      names.split(" ").map((name) => [name, { platforms: platformsNamed(where), isAlways: table === ALWAYS }] as const),
    ),
  ),
  ["__unix__", { platforms: POSIX }],
]);

const MENTION = new RegExp(`\\b(?:${[...MACROS.keys()].join("|")})\\b`);

export function platformRegions(source: string): PlatformRegion[] {
  if (!MENTION.test(source)) return [];
  return branchesOf(cppConventions.withoutProse(source)).flatMap((branch) => {
    const platforms = branch.conditions.flat().some((token) => MACROS.has(token)) ? platformsOf(branch) : ALL_PLATFORMS;
    // If no platform seems to compile it, these tables more likely lack one, so it is not confined.
    const isConfined = platforms !== ALL_PLATFORMS && platforms !== 0;
    return isConfined ? { startLine: branch.startLine, endLine: branch.endLine, platforms } : [];
  });
}

/** Tries each system with an unknown processor, and each processor with an unknown system. */
function platformsOf(branch: Branch): Platforms {
  let platforms = 0;
  for (let one = 1; one < ALL_PLATFORMS; one *= 2) if (!isSkipped(branch, macrosOn(one))) platforms |= one;
  return platforms;
}

function macrosOn(one: Platforms): Macros {
  return (name) => {
    const { platforms = ALL_PLATFORMS, isAlways } = MACROS.get(name) ?? {};
    if (!(platforms & one)) return { isDefined: false };
    const axis = one & ALL_SYSTEMS ? ALL_SYSTEMS : ALL_PROCESSORS;
    return isAlways && (platforms & axis) !== axis ? { isDefined: true } : {};
  };
}
