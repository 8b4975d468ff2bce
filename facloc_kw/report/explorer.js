// The list of documents. What it shows follows from the address alone, so links, Reload and Back all keep it.
const PAGE = 30, BARS = 25, EXCERPT = 600, MOST_PRINTED = 2000;
let view, matches = [], ranking = [], from = 0, to = 0, printing = false, typing = false;

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1)), q = address.get("q") ?? "";
  return { mention: address.get("mention"), group: address.get("group"), keywords: address.getAll("keyword"), q };
}

function go({ mention = null, group = null, keywords = [], q = "" }, replace = false) {
  const entries = [["mention", mention], ["group", group], ...keywords.map((name) => ["keyword", name]), ["q", q || null]];
  const address = `#${new URLSearchParams(entries.filter(([, value]) => value !== null))}`;
  if (address !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"](null, "", address);
  refresh();
}

function showList() {
  byId("explorer").scrollIntoView();
  byId("matches").focus({ preventScroll: true });
}

function explore(filter) {
  go(filter);
  showList();
}

function keywordButton(name, className, ...children) {
  const chosen = view.keywords.includes(name);
  const node = filterButton(className, () => {
    explore({ ...view, keywords: chosen ? view.keywords.filter((other) => other !== name) : [...view.keywords, name] });
  }, ...children);
  node.ariaPressed = chosen;
  return node;
}

const hueOf = (rank) => data.colours[rank % data.colours.length];

// `part` is 0 for the title and 1 for the text.
function marksOf(doc, part) {
  const text = part ? doc.text : doc.title, unit = offsetsIn(text);
  const marks = (spans, kinds, hue) => spans.map(([start, end]) => ({ start: unit(start), end: unit(end), kinds, hue }));
  return [
    ...doc.keywords.flatMap(([keyword, , , , spans], rank) =>
      marks(spans[part], view.keywords.includes(data.names[keyword]) ? ["chosen"] : [], hueOf(rank))),
    ...marks(doc.mentioned.get(view.mention)?.[part] ?? [], ["chosen"]),
    ...findAll(text, view.patterns).map(([start, end]) => ({ start, end, kinds: ["found"] })),
  ];
}

function foldableText(doc) {
  const marks = marksOf(doc, 1), [start, end] = excerptOf(doc.text, marks, EXCERPT), text = element("p", "text");
  const long = end - start < doc.text.length;
  let open = printing || !long;
  const toggle = button("link", () => ((open = !open), fill(), open || toggle.scrollIntoView({ block: "nearest" })));
  function fill() {
    if (open) text.replaceChildren(marked(doc.text, marks));
    else text.replaceChildren(start ? "…" : "", marked(doc.text, marks, start, end), end < doc.text.length ? "…" : "");
    toggle.textContent = open ? say.fold : say.unfold;
    toggle.ariaExpanded = open;
  }
  fill();
  return long ? [text, toggle] : [text];
}

function why(doc) {
  const node = element("details", "soft why", element("summary", "", say.why));
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const rows = () => doc.keywords.map(([, text, score, represents, spans]) => row("td", [text, score, spans.flat().length, represents.join(", ")]));
  const fill = () => node.append(element("p", "", say.whyHelp), element("table", "", row("th", say.whyColumns), ...rows()));
  node.addEventListener("toggle", fill, { once: true });
  return node;
}

function article(doc) {
  const chips = doc.keywords.map(([keyword, spelling], rank) => {
    const chip = keywordButton(data.names[keyword], "chip", spelling);
    chip.style.setProperty("--hue", hueOf(rank));
    return chip;
  });
  const cells = doc.cells.map(([column, value]) => element("div", "", element("dt", "", data.columns[column]), element("dd", "", value)));
  const parts = [
    element("p", "soft id", view.byId ? element("mark", "found", doc.id) : doc.id),
    element("dl", "soft cells", ...cells),
    element("h3", "", marked(doc.title, marksOf(doc, 0))),
    ...foldableText(doc),
    element("p", "soft notice", doc.notice ?? (chips.length ? "" : say.noKeywords)),
    element("div", "chips", ...chips),
    ...(chips.length ? [why(doc)] : []),
  ];
  const node = element("article", "card", ...parts.filter((part) => part.textContent));
  return Object.assign(node, { lang: doc.language ?? "", tabIndex: -1 });
}

// Only what has been asked for is in the page, so its size does not grow with the collection.
const articles = (start, end) => matches.slice(start, end).map(article);

function setRange(start, end) {
  [from, to] = [Math.max(start, 0), Math.min(end, matches.length)];
  byId("shown").textContent = matches.length ? say.shown(from + 1, to, matches.length) : "";
  byId("earlier").hidden = byId("first").hidden = from === 0;
  byId("more-documents").hidden = byId("last").hidden = to === matches.length;
}

function showRange(start, end) {
  setRange(start, end);
  byId("documents").replaceChildren(...articles(from, to));
}

function extend(start, end) {
  const [oldFrom, oldTo] = [from, to];
  setRange(start, end);
  const [before, after] = [articles(from, oldFrom), articles(oldTo, to)];
  byId("documents").prepend(...before);
  byId("documents").append(...after);
  (before[0] ?? after[0]).focus();
}

function moreBars() {
  const list = byId("chart"), shown = list.childElementCount;
  const bars = ranking.slice(shown, shown + BARS).map(([name, count]) => {
    const bar = keywordButton(name, "", element("span", "name", name), element("span", "count", number(count)));
    return shaded(bar, count / ranking[0][1]);
  });
  list.append(...bars.map((bar) => element("li", "", bar)));
  byId("more-chart").hidden = list.childElementCount === ranking.length;
  return bars[0];
}

// An id is found only whole: after "id:", or when no text holds the query.
function findMatches() {
  const { mention, group, keywords, q } = view, query = fold(q).trim();
  const filtered = documents.filter((doc) =>
    (mention === null || doc.mentioned.has(mention)) &&
    (group === null || groups[doc.group]?.group === group) &&
    keywords.every((name) => doc.own.has(name)));
  view.patterns = patternsOf(q);
  const holds = (doc, pattern) => (doc.folded ??= fold(`${doc.title}\n${doc.text}`)).search(pattern) >= 0;
  matches = filtered.filter((doc) => view.patterns.every((pattern) => holds(doc, pattern)));
  view.byId = query !== "" && !matches.length;
  if (view.byId) matches = filtered.filter((doc) => [query, query.replace(/^id:\s*/, "")].includes(fold(doc.id)));
}

function drawFilters() {
  const { mention, group, keywords, q } = view;
  const chip = (text, change) => filterButton("chip", () => explore({ ...view, ...change }), text);
  const chips = [
    ...(mention === null ? [] : [chip(say.mentions(mention), { mention: null })]),
    ...(group === null ? [] : [chip(`${data.by}: ${groupName(group)}`, { group: null })]),
    ...keywords.map((name) => keywordButton(name, "chip", say.keyword(name))),
    ...(q.trim() ? [chip(`“${q.trim()}”`, { q: "" })] : []),
  ];
  byId("filters").replaceChildren(...chips);
  byId("status").hidden = !chips.length;
  byId("matches").textContent = chips.length ? say.matches(matches.length, documents.length) : say.documents(documents.length);
  if (byId("search").value !== q) byId("search").value = q;
  byId("group").selectedIndex = groups.findIndex((other) => other.group === group) + 1;
  byId("reason").replaceChildren(...reasonFor(mention, group));
  byId("reason").hidden = !byId("reason").hasChildNodes();
}

function refresh() {
  view = readAddress();
  typing = false;
  findMatches();
  const counts = new Map(), chosen = (name) => view.keywords.includes(name);
  for (const doc of matches) for (const name of doc.own) counts.set(name, (counts.get(name) ?? 0) + 1);
  ranking = [...counts].sort((a, b) => b[1] - a[1] || chosen(b[0]) - chosen(a[0]));
  drawFilters();
  byId("chart").replaceChildren();
  moreBars();
  showRange(0, PAGE);
}

// One search is one step of the history, however many keys it took. Half-converted kana are not searched for.
function search(event) {
  if (event.isComposing) return;
  const before = location.hash, continued = typing;
  go({ ...view, q: byId("search").value }, continued);
  typing = continued || location.hash !== before;
}

// Paper has no buttons, so it gets every matching document, whole, or else says what it lacks.
let onScreen;
function setPrinting(wanted) {
  if (printing === wanted) return;
  printing = wanted;
  byId("printed").hidden = !printing || matches.length <= MOST_PRINTED;
  if (printing) {
    onScreen = { range: [from, to], nodes: [...byId("documents").children] };
    const start = Math.max(0, Math.min(from, matches.length - MOST_PRINTED));
    drawGroups(explore, MOST_PRINTED);
    showRange(start, start + MOST_PRINTED);
    byId("printed").textContent = say.printed(from + 1, to, matches.length);
  } else {
    setRange(...onScreen.range);
    byId("documents").replaceChildren(...onScreen.nodes);
  }
}

for (const doc of documents) {
  doc.own = new Set(doc.keywords.map(([keyword]) => data.names[keyword]));
  doc.mentioned = new Map(doc.topics.map(([topic, spans]) => [topics[topic], spans]));
}
drawOverview(explore);
Object.assign(byId("search"), { placeholder: say.search, ariaLabel: say.search, oninput: search });
byId("search").addEventListener("compositionend", search);
Object.assign(byId("group"), { hidden: !groups.length, ariaLabel: data.by });
for (const name of [say.allGroups(data.by), ...groups.map(({ group }) => groupName(group))]) byId("group").add(new Option(name));
byId("group").onchange = ({ target }) => go({ ...view, group: groups[target.selectedIndex - 1]?.group });
byId("clear").onclick = () => explore({});
byId("back").onclick = (event) => (event.preventDefault(), scrollTo(0, 0), byId("topics").querySelector("button")?.focus({ preventScroll: true }));
byId("more-chart").onclick = () => moreBars().focus();
byId("more-documents").onclick = () => extend(from, to + PAGE);
byId("earlier").onclick = () => extend(from - PAGE, to);
byId("last").onclick = () => (showRange(matches.length - PAGE, matches.length), byId("documents").lastChild.focus());
byId("first").onclick = () => (showRange(0, PAGE), showList());
addEventListener("popstate", refresh);
// The medium flips back and forth during one job. Following it then would let the browser count the pages of a short list.
let inJob = false;
addEventListener("beforeprint", () => setPrinting((inJob = true)));
addEventListener("afterprint", () => setPrinting((inJob = false)));
matchMedia("print").addEventListener("change", (media) => inJob || setPrinting(media.matches));
refresh();
if (location.hash.length > 1) showList();
