// A plugin for the bundler. In Node 20, `{ ...edge, context }` gives each copy a hidden class of its own, which slows
// down all code that reads such objects. A literal that does not begin with its spread has no such fault.
import { Visitor } from "rolldown/utils";

export const stableSpreads = {
  name: "stable-spreads",
  renderChunk(code) {
    const starts = [];
    new Visitor({
      ObjectExpression({ properties: [first, second] }) {
        if (second && first.type === "SpreadElement") starts.push(first.start);
      },
    }).visit(this.parse(code));
    const ends = [...starts.sort((a, b) => a - b), code.length];
    return ends.map((end, i) => code.slice(starts[i - 1] ?? 0, end)).join("__proto__: Object.prototype, ");
  },
};
