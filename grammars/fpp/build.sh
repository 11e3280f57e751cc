#!/bin/sh
# Regenerates tree-sitter-fpp.wasm from grammar.js. Raise `version` in src/languages/fpp/index.ts afterwards.
#
# Needs on PATH: tree-sitter 0.25 or later, and a clang with wasm-ld and the wasi-libc headers
# (Debian: clang-19 lld-19 wasi-libc). Set CLANG to choose the compiler.
# `tree-sitter build --wasm` would do the same, but downloads a toolchain.
set -eu
cd "$(dirname "$0")"

clang=${CLANG:-$(command -v clang-19 || echo clang)}
for tool in tree-sitter "$clang"; do
  command -v "$tool" >/dev/null || { echo "build.sh: $tool is not on PATH" >&2; exit 2; }
done

tree-sitter generate
"$clang" --target=wasm32-wasi -fPIC -Os -fvisibility=hidden -nostdlib -shared -I src src/parser.c \
  -Wl,--export=tree_sitter_fpp,--allow-undefined,--no-entry,--strip-debug -o tree-sitter-fpp.wasm
chmod a-x tree-sitter-fpp.wasm
