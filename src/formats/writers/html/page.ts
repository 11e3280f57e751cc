// The script of the HTML report. It is inlined as compiled, so it may import types only.
import type { PageData, PageFile, PageFinding, PageGroup, PageList, PageStop } from "./data.ts";

/** More rows than this at once would make typing in the search box lag. */
const PAGE_SIZE = 200;

interface Filter {
  readonly label: string;
  readonly group: "verdict" | "tag" | "doubt";
  readonly accepts: (finding: PageFinding) => boolean;
}

const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");

const FILTERS: readonly Filter[] = [
  ...["introduced", "preexisting"].map(
    (label): Filter => ({ label, group: "verdict", accepts: ({ verdict }) => verdict === label }),
  ),
  ...data.tags.map((label): Filter => ({ label, group: "tag", accepts: ({ tag }) => tag === label })),
  { label: "uncertain", group: "doubt", accepts: ({ certain }) => !certain },
];

const search = element("input");
const list = element("nav.list");
const detail = element("main");
const active = new Set<Filter>();
/** The groups that the reader has opened. */
const unfolded = new Set<number>();
/** How many findings of each group are folded away. */
let hidden = new Map<number, number>();
let matching: readonly PageFinding[] = [];
let rows: HTMLElement[] = [];
let selected = -1;

/** `name.class.class`. Strings become text nodes, and so can never be markup. */
function element(selector: "input"): HTMLInputElement;
function element(selector: string, ...children: (Node | string | false | undefined)[]): HTMLElement;
function element(selector: string, ...children: (Node | string | false | undefined)[]): HTMLElement {
  const [name = "", ...classes] = selector.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes.filter(Boolean));
  for (const child of children) if (child) node.append(child);
  return node;
}

function button(selector: string, onClick: () => void, ...children: (Node | string | false)[]): HTMLElement {
  const node = element(`button.${selector}`, ...children);
  node.addEventListener("click", onClick);
  return node;
}

function classOf(label: string): string {
  return label.replace(" ", "-");
}

function header(): HTMLElement {
  Object.assign(search, { type: "search", placeholder: "Filter by file, symbol, rule or text", ariaLabel: "Filter" });
  search.addEventListener("input", applyFilters);
  const groups = ["verdict", "tag", "doubt"].map((name) =>
    element("div.group", ...FILTERS.filter(({ group }) => group === name).map(filterButton)),
  );
  return element(
    "header",
    element(
      "div.title",
      element("span.product", "diffreach"),
      element("h1", data.counts),
      data.isPartial && element("span.badge.uncertain", "partial"),
      element("code.muted", data.range),
    ),
    ...data.lists.map(({ title, items }) =>
      element("details.caveats", element("summary", `${title} (${items.length})`), itemList(items)),
    ),
    element("div.filters", ...groups, search),
  );
}

function filterButton(filter: Filter): HTMLElement {
  const count = data.findings.filter(filter.accepts).length;
  const toggle = (): void => {
    if (!active.delete(filter)) active.add(filter);
    node.ariaPressed = String(active.has(filter));
    applyFilters();
  };
  const node = button(`filter.${classOf(filter.label)}`, toggle, filter.label, " ", element("b", String(count)));
  return Object.assign(node, { ariaPressed: "false", disabled: count === 0 });
}

/** Filters of one group widen each other; groups and search words narrow each other. */
function applyFilters(): void {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const filters = [...active];
  const current = matching[selected];
  const isNarrowed = filters.length + words.length > 0;
  hidden = new Map();
  matching = data.findings.filter((finding) => {
    const passes = ({ group }: Filter) => filters.some((other) => other.group === group && other.accepts(finding));
    if (isNarrowed) return filters.every(passes) && words.every((word) => searchTextOf(finding).includes(word));
    if (!finding.isFolded || unfolded.has(finding.group)) return true;
    hidden.set(finding.group, (hidden.get(finding.group) ?? 0) + 1);
    return false;
  });
  rows = [];
  list.replaceChildren();
  addRows();
  select(Math.max(0, current ? matching.slice(0, PAGE_SIZE).indexOf(current) : 0));
}

/** Opens the group of a finding, and goes to that finding. */
function unfold(finding: PageFinding | undefined): void {
  if (!finding) return;
  if (!matching.includes(finding)) {
    unfolded.add(finding.group);
    applyFilters();
  }
  if (matching.includes(finding)) select(matching.indexOf(finding));
}

function searchTextOf({ message, place, facts, stops }: PageFinding): string {
  const path = stops.flatMap(({ file, symbol }) => [data.files[file]?.path, symbol]);
  return [message, place, ...facts, ...path].join("\n").toLowerCase();
}

function addRows(): void {
  list.querySelector(".more")?.remove();
  for (const finding of matching.slice(rows.length, rows.length + PAGE_SIZE)) {
    const index = rows.length;
    if (finding.group !== matching[index - 1]?.group) list.append(heading(finding));
    const hops = finding.stops.filter(({ hop }) => hop).length;
    const row = button(
      `row.${classOf(finding.tag)}`,
      () => choose(index),
      element("span.message", ...withCode(finding.message)),
      element(
        "span.where",
        element("code", element("bdi", finding.place)),
        finding.acceptance !== "" && element("span.badge", "accepted"),
        !finding.certain && element("span.badge.uncertain", "uncertain"),
        hops > 0 && element("span.badge", hops === 1 ? "1 hop" : `${hops} hops`),
      ),
    );
    rows.push(row);
    list.append(row);
    const { group } = finding;
    if (hidden.has(group) && group !== matching[index + 1]?.group) {
      const open = (): void => unfold(data.findings.find((other) => other.group === group && other.isFolded));
      list.append(button("fold", open, `Show ${hidden.get(group)} more`));
    }
  }
  const rest = matching.length - rows.length;
  if (rest > 0) list.append(button("more", addRows, `Show more (${rest} left)`));
}

function heading({ group, tag }: PageFinding): HTMLElement {
  const { title, source, counts } = data.groups[group] as PageGroup;
  return element(
    `div.cause.${classOf(tag)}`,
    element("h2", element("bdi", title)),
    source && element("code", source),
    element("span", counts),
  );
}

function select(index: number): void {
  while (rows.length <= index && rows.length < matching.length) addRows();
  rows[selected]?.removeAttribute("aria-current");
  selected = index;
  rows[index]?.setAttribute("aria-current", "true");
  rows[index]?.scrollIntoView({ block: "nearest" });
  const finding = matching[index];
  const nothing = data.findings.length > 0 ? "No finding matches the filters." : "There are no findings to show.";
  detail.replaceChildren(finding ? article(finding) : element("p.empty", nothing));
  detail.scrollTop = 0;
}

/** The address names the chosen finding, so that it can be shared. */
function choose(index: number): void {
  const finding = matching[index];
  if (!finding) return;
  select(index);
  rows[index]?.focus({ preventScroll: true });
  history.replaceState(null, "", `#${finding.id}`);
}

function article(finding: PageFinding): HTMLElement {
  const { tag, facts, message, place, verdict, explanation, certain, stops, origin, lists } = finding;
  return element(
    `article.${classOf(tag)}`,
    element("div.facts", element("span.badge.tag", tag), ...facts.map((fact) => element("span.badge", fact))),
    element("h2", ...withCode(message)),
    element(
      `p.verdict.${certain ? "" : "uncertain"}`,
      element("b", verdict),
      " at ",
      element("code", place),
      `: ${explanation}.`,
    ),
    finding.acceptance && element("p.acceptance", finding.acceptance),
    stops.length > 1 && overview(stops),
    element("ol.path", ...stops.map(stopItem)),
    origin && element("section.origin", element("h3", origin.title), element("ol.path", ...origin.stops.map(stopItem))),
    ...lists.map(({ title, items }: PageList) => element("section", element("h3", title), itemList(items))),
    tag === "must fix" && element("p.muted", ...withCode(data.howToAccept)),
  );
}

/** Analysers put names in backticks. */
function withCode(message: string): (Node | string)[] {
  return message.split(/`([^`]+)`/).map((part, i) => (i % 2 === 1 ? element("code.name", part) : part));
}

/** The whole path at a glance. Each box leads to its excerpt. */
function overview(stops: readonly PageStop[]): HTMLElement {
  const boxes = stops.map((stop, index) => {
    const label = stop.symbol ?? `${data.files[stop.file]?.path.split("/").pop()}:${stop.line}`;
    const show = (): void => detail.querySelectorAll(".stop")[index]?.scrollIntoView();
    const previous = stops[index - 1];
    const arrow = previous && element(`span.arrow.${previous.hop?.isGuess ? "guess" : ""}`);
    return element("span.link", arrow, button(`box.${roleOf(stop)}`, show, label));
  });
  return element("div.overview", ...boxes);
}

function roleOf({ isFinding, change }: PageStop): string {
  return isFinding ? "finding" : (change ?? "");
}

function stopItem(stop: PageStop): HTMLElement {
  const { symbol, line, hop } = stop;
  const file = data.files[stop.file] as PageFile;
  return element(
    `li.stop.${roleOf(stop)}.${hop?.isGuess ? "guess" : ""}`,
    element(
      "figure",
      element("figcaption", symbol && element("b", symbol), element("span.muted", `${file.path}:${line}`)),
      element("div.source", element("div", ...sourceLines(stop, file))),
    ),
    hop && element("p.hop", hop.text),
  );
}

function sourceLines(stop: PageStop, { lines }: PageFile): HTMLElement[] {
  const [first, last] = stop.excerpt;
  const numbers = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  return numbers.flatMap((number) => (lines[number] ?? []).map((text) => sourceLine(stop, number, text)));
}

function sourceLine(stop: PageStop, number: number, text: string): HTMLElement {
  const sign = text.charAt(0);
  const isAtStop = stop.line <= number && number <= stop.endLine;
  const isMarked = isAtStop && (sign === "-") === (roleOf(stop) === "deleted");
  return element(
    `div.line.${{ "+": "added", "-": "deleted" }[sign] ?? ""}.${isMarked ? "marked" : ""}`,
    element("span.number", sign !== "-" && String(number)),
    element("span.sign", sign),
    ...highlighted(text.slice(1)),
  );
}

/** Enough to tell code from comments and strings in any of the languages. */
function highlighted(code: string): (Node | string)[] {
  return code.split(/("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<=^|\s)(?:\/\/|# ).*|\/\*.*?(?:\*\/|$))/).map((part, i) => {
    return i % 2 === 0 ? part : element(/^["']/.test(part) ? "span.string" : "span.muted", part);
  });
}

function itemList(items: PageList["items"]): HTMLElement {
  const node = element("ul");
  for (const { place, text } of items) node.append(element("li", place && element("code", place), place && " ", text));
  return node;
}

function onKey(event: KeyboardEvent): void {
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  const isInList = list.contains(event.target as Node);
  if (event.key === "j" || (isInList && event.key === "ArrowDown")) choose(selected + 1);
  else if (event.key === "k" || (isInList && event.key === "ArrowUp")) choose(selected - 1);
  else if (event.key === "/") search.focus();
  else return;
  event.preventDefault();
}

function followAddress(): void {
  unfold(data.findings.find(({ id }) => `#${id}` === location.hash));
}

document.body.append(header(), list, detail);
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", followAddress);
applyFilters();
followAddress();
