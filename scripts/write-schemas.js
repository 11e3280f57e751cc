// Brings schemas/ up to date with scripts/schemas.js.
import { writeFileSync } from "node:fs";
import { jsonSchemas } from "./schemas.js";

for (const [name, schema] of Object.entries(jsonSchemas())) {
  writeFileSync(
    new URL(`../schemas/${name}.schema.json`, import.meta.url),
    `${JSON.stringify(schema, undefined, 2)}\n`,
  );
}
