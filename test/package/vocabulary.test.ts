import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const SOURCE = new URL("../../src/", import.meta.url);

test("an exported type has a name of its own, which only its counterparts in other languages share", () => {
  const homes = new Map<string, string[]>();
  for (const path of readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".ts"),
  )) {
    const language = /^languages[\\/](cpp|python|typescript|fpp)[\\/]/.exec(path)?.[1] ?? "none";
    for (const [, name] of readFileSync(new URL(path, SOURCE), "utf8").matchAll(
      /^export (?:class|interface|type) (\w+)/gm,
    ))
      homes.set(name, [...(homes.get(name) ?? []), language]);
  }
  const clashes = [...homes].filter(
    ([, all]) => all.length > 1 && (all.includes("none") || new Set(all).size < all.length),
  );
  expect(homes.size).toBeGreaterThan(0);
  expect(clashes).toEqual([]);
});
