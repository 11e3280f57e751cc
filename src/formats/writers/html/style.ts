// The look of the HTML report, in light and dark. `--accent` is the colour of the nearest tag.

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f6f7f9; --border: #d8dce3; --text: #1c2230; --muted: #5d6675; --rail: #9aa3b2;
  --red: #c62a36; --amber: #946200; --blue: #1d62d1; --green: #1a7f45; --string: #0d6a86;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12151b; --panel: #1a1e26; --border: #303744; --text: #e2e6ee; --muted: #98a2b3; --rail: #5f6a7c;
    --red: #ff7b83; --amber: #e8b44c; --blue: #79adff; --green: #56cf8a; --string: #7fcfe6;
  }
}
.must-fix { --accent: var(--red); }
.suggestion, .introduced { --accent: var(--blue); }
.could-fix, .uncertain { --accent: var(--amber); }
.future-work, .preexisting { --accent: var(--muted); }

* { box-sizing: border-box; }
body {
  display: grid; grid-template: auto minmax(0, 1fr) / minmax(280px, 26rem) minmax(0, 1fr); height: 100vh; margin: 0;
  background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif;
}
button, input { font: inherit; color: inherit; }
button { padding: 0; border: 0; background: none; text-align: left; cursor: pointer; }
code { font: 12px/1.5 var(--mono); }
code.name { padding: 0 3px; border-radius: 4px; background: #8882; font: inherit; font-family: var(--mono); font-size: .9em; }
ul { margin: 6px 0; padding-left: 20px; overflow-wrap: anywhere; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: -2px; }
.muted, ul code { color: var(--muted); }
.badge {
  flex: none; padding: 0 8px; border: 1px solid var(--border); border-radius: 10px; color: var(--muted); font-size: 12px;
}
.badge.uncertain { border-color: var(--accent); color: var(--accent); }
.badge.tag { border-color: var(--accent); background: var(--accent); color: var(--page); font-weight: 600; }

header { grid-column: 1 / -1; padding: 12px 20px; border-bottom: 1px solid var(--border); background: var(--panel); }
.title, .filters, .facts { display: flex; flex-wrap: wrap; align-items: baseline; gap: 6px 14px; }
.title code { margin-left: auto; }
.product { color: var(--muted); font: 600 15px var(--mono); }
h1 { margin: 0; font-size: 18px; }
.caveats { margin-top: 6px; }
.caveats summary { color: var(--amber); cursor: pointer; }
.caveats ul { max-height: 25vh; overflow: auto; }
.filters { margin-top: 10px; }
.group { display: flex; overflow: hidden; border: 1px solid var(--border); border-radius: 6px; }
.filter { padding: 4px 11px; background: var(--page); }
.filter + .filter { border-left: 1px solid var(--border); }
.filter b { color: var(--accent); }
.filter:disabled { color: var(--rail); cursor: default; --accent: var(--rail); }
.filter[aria-pressed="true"] { background: var(--accent); color: var(--page); }
.filter[aria-pressed="true"] b { color: inherit; }
input { flex: 1 1 14rem; padding: 4px 10px; border: 1px solid var(--border); border-radius: 6px; background: var(--page); }

.list { overflow-y: auto; scroll-padding-top: 80px; border-right: 1px solid var(--border); }
.cause {
  position: sticky; top: 0; padding: 8px 14px 8px 20px; border-bottom: 1px solid var(--border); background: var(--panel);
}
.cause h2, .cause code { display: block; overflow: hidden; margin: 0; text-overflow: ellipsis; white-space: nowrap; }
.cause h2 { font: 600 12px/1.5 var(--mono); direction: rtl; text-align: left; }
.cause span { color: var(--accent); font-size: 12px; font-weight: 600; }
.row, .more, .fold { display: block; width: 100%; padding: 8px 14px 8px 32px; border-bottom: 1px solid var(--border); }
.row:hover { background: var(--panel); }
.row[aria-current] { background: color-mix(in srgb, var(--accent) 9%, var(--page)); box-shadow: inset 3px 0 var(--accent); }
.message, .where code { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.where { display: flex; align-items: baseline; gap: 6px; margin-top: 2px; }
.where code { flex: 1; color: var(--muted); direction: rtl; }
.more, .fold { color: var(--blue); }
.more { text-align: center; }

main { overflow-y: auto; padding: 20px 28px; scroll-padding-top: 12px; }
article { max-width: 64rem; }
article h2 { margin: 10px 0 4px; font-size: 18px; overflow-wrap: anywhere; }
article h3 { margin: 20px 0 0; font-size: 14px; }
.facts { gap: 6px; }
.verdict { margin: 0; overflow-wrap: anywhere; }
.verdict.uncertain { color: var(--accent); }
.verdict b { text-transform: capitalize; }
.acceptance { padding: 6px 12px; border-left: 3px solid var(--green); background: var(--panel); overflow-wrap: anywhere; }
.acceptance::first-letter { text-transform: uppercase; }
.empty { margin-top: 20vh; color: var(--muted); text-align: center; }

.overview { display: flex; flex-wrap: wrap; gap: 8px 0; margin-top: 16px; }
.link { display: flex; align-items: center; max-width: 100%; }
.box, .stop { --node: var(--rail); }
.added { --node: var(--green); }
.deleted { --node: var(--red); }
.finding { --node: var(--accent); }
.box {
  padding: 3px 9px; border: 1px solid var(--node); border-radius: 6px; font: 12px/1.5 var(--mono);
  background: color-mix(in srgb, var(--node) 10%, var(--page)); overflow-wrap: anywhere;
}
.arrow { position: relative; flex: none; width: 18px; margin: 0 8px 0 3px; border-top: 2px solid var(--rail); }
.arrow::after { content: ""; position: absolute; top: -5px; left: 100%; border: 4px solid transparent; border-left: 6px solid var(--rail); }
.arrow.guess { border-top-style: dashed; --rail: var(--amber); }

.path { margin: 20px 0 0; padding: 0; list-style: none; }
.stop { position: relative; padding: 0 0 10px 30px; }
.stop::before { content: ""; position: absolute; top: 24px; bottom: -8px; left: 6px; border-left: 2px solid var(--rail); }
.stop.guess::before { border-left: 2px dashed var(--amber); }
.stop:last-child::before { display: none; }
.stop::after {
  content: ""; position: absolute; top: 9px; left: 0; width: 10px; height: 10px;
  border: 2px solid var(--node); border-radius: 50%; background: var(--page);
}
.stop:is(.added, .deleted, .finding)::after { background: var(--node); }
figure { margin: 0; overflow: hidden; border: 1px solid var(--border); border-radius: 6px; font: 12px/1.6 var(--mono); }
figcaption {
  display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 16px; padding: 6px 12px;
  border-bottom: 1px solid var(--border); background: var(--panel); overflow-wrap: anywhere;
}
.hop { margin: 8px 0 0; color: var(--muted); font: 12px/1.5 var(--mono); overflow-wrap: anywhere; }
.hop::before { content: "↓ "; }
.guess .hop { color: var(--amber); }
.source { overflow-x: auto; }
.source > div { width: max-content; min-width: 100%; }
.line { padding-right: 12px; white-space: pre; }
.line.marked { background: color-mix(in srgb, var(--node) 16%, var(--page)); box-shadow: inset 3px 0 var(--node); }
.line:is(.added, .deleted):not(.marked) { background: color-mix(in srgb, var(--node) 9%, var(--page)); }
.finding .line.marked { --node: var(--accent); }
.number, .sign { display: inline-block; color: var(--muted); user-select: none; }
.number { width: 7ch; text-align: right; }
.sign { width: 3ch; text-align: center; }
.line.added .sign { color: var(--green); font-weight: 700; }
.line.deleted .sign { color: var(--red); font-weight: 700; }
.string { color: var(--string); }

@media (max-width: 800px) {
  body { display: block; height: auto; }
  .list { max-height: 35vh; border-right: 0; border-bottom: 1px solid var(--border); }
  main { padding: 16px; }
}
`;
