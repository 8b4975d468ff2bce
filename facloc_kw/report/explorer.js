// The list of documents, with its filters.
const PAGE = 30, BARS = 25, EXCERPT = 600;
let matches = [], ranking = [], from = 0, to = 0, printing = false;

function keywordButton(name, className, ...children) {
  const chosen = view.keywords.includes(name);
  const keywords = chosen ? view.keywords.filter((other) => other !== name) : [...view.keywords, name];
  return Object.assign(button(className, () => explore({ ...view, keywords }), ...children), { ariaPressed: chosen });
}

const hueOf = (rank) => data.colours[rank % data.colours.length];

function marksAt(doc, spans, kinds, hue) {
  const unit = (doc.unit ??= offsetsIn(doc.title + doc.text)), marks = [];
  for (let at = 0; at < spans.length; at += 2) {
    const inText = unit(spans[at]) >= doc.title.length, shift = inText ? doc.title.length : 0;
    marks.push({ start: unit(spans[at]) - shift, end: unit(spans[at + 1]) - shift, kinds, hue, inText });
  }
  return marks;
}

function marksOf(doc, inText) {
  const known = [
    ...doc.keywords.flatMap(({ name, spans }, rank) => marksAt(doc, spans, view.keywords.includes(name) ? ["chosen"] : [], hueOf(rank))),
    ...marksAt(doc, doc.mentioned.get(view.mention)?.spans ?? [], ["chosen"]),
  ];
  const found = findAll(inText ? doc.text : doc.title, view.patterns).map(([start, end]) => ({ start, end, kinds: ["found"] }));
  return [...known.filter((mark) => mark.inText === inText), ...found];
}

function foldableText(doc) {
  const marks = marksOf(doc, true), [start, end] = excerptOf(doc.text, marks, EXCERPT);
  const text = inLanguage(element("p", "text", doc.text), doc.language), long = end - start < doc.text.length;
  const toggle = button("link", () => ((doc.open = !doc.open), fill(), doc.open || toggle.scrollIntoView({ block: "nearest" })));
  function fill() {
    const open = Boolean(doc.open) || printing || !long;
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
  const rows = () => doc.keywords.map(({ spelling, score, spans, represents }) =>
    row("td", [phrase(spelling, "", doc.language), score, spans.length / 2, phrase(represents.join(say.comma), "", doc.language)]));
  const help = say.whyHelp + (doc.keywords.some(({ spans }) => !spans.length) ? say.unspelledHelp : "");
  const fill = () => node.append(element("p", "", help), element("table", "", row("th", say.whyColumns), ...rows()));
  node.addEventListener("toggle", fill, { once: true });
  return node;
}

function article(doc) {
  const chips = doc.keywords.map(({ name, spelling, spans }, rank) => {
    const chip = keywordButton(name, spans.length ? "chip" : "chip unspelled", phrase(spelling, "", doc.language));
    chip.style.setProperty("--hue", hueOf(rank));
    return spans.length ? chip : Object.assign(chip, { title: say.unspelled });
  });
  const cells = doc.cells.filter(([, value]) => value !== doc.title).map(([at, value]) => {
    const name = say.parts.get(data.columns[at]) ?? phrase(data.columns[at], "");
    return element("div", "", element("dt", "", name), element("dd", "", phrase(value.replace(/\s*\n\s*/g, " / "), "", doc.language)));
  });
  const parts = [
    element("div", "soft about", element("p", "id", view.byId ? element("mark", "found", say.id(doc.id)) : say.id(doc.id)), element("dl", "cells", ...cells)),
    inLanguage(element("h3", "", marked(doc.title, marksOf(doc, false))), doc.language),
    ...foldableText(doc),
    element("p", "soft notice", doc.notice ?? (doc.empty ? say.empty : "")),
    element("div", "chips", ...chips),
    ...(chips.length ? [why(doc)] : []),
  ];
  return Object.assign(element("article", "card", ...parts.filter((part) => part.textContent)), { tabIndex: -1 });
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

function moreBars(count = BARS) {
  const list = byId("chart"), shown = list.childElementCount;
  const rows = ranking.slice(shown, shown + count).map(([name, documents]) =>
    keywordButton(name, "row", bar(documents / ranking[0][1]), phrase(name), element("span", "count", number(documents))));
  list.append(...rows.map((row) => element("li", "", row)));
  byId("more-chart").hidden = list.childElementCount === ranking.length;
  byId("own").hidden = !ranking.length;
  return rows[0];
}

// A short word that is found nowhere whole may be a longer one that is still being typed.
function searchTexts(docs, query) {
  const holds = (doc, pattern) => (doc.folded ??= fold(`${doc.title}\n${doc.text}`)).search(pattern) >= 0;
  const patterns = termsOf(query).map((term) => {
    const strict = patternOf(term, 3);
    return term.text.length > 2 || question.documents.some((doc) => holds(doc, strict)) ? strict : patternOf(term, 1);
  });
  return [patterns, docs.filter((doc) => patterns.every((pattern) => holds(doc, pattern)))];
}

// "row 7" is also the id 7. An id typed exactly comes before one that differs in case or width.
function withId(query) {
  const typed = query.trim().replace(/^id:\s*/i, ""), folded = fold(typed);
  if (!typed) return [];
  const exact = question.all.filter(({ id }) => id === typed);
  const forms = (doc) => (doc.ids ??= [doc.id, say.id(doc.id), doc.id.replace(/^row /, "")].map(fold));
  return exact.length ? exact : question.all.filter((doc) => forms(doc).includes(folded));
}

// Blank answers are listed only when they are searched for. An id gives its own document and no other.
// The texts that hold the same characters are one click away.
function findMatches() {
  const { mention, statement, group, keywords, q } = view;
  const passes = (doc) =>
    (mention === null || doc.mentioned.has(mention)) &&
    (statement === null || doc.statements.some(({ text }) => text === statement)) &&
    (group === null || doc.groups.some(({ label }) => label === group)) &&
    keywords.every((name) => doc.own.has(name));
  const filtered = (q.trim() ? question.all.filter(({ text, title }) => text || title) : question.documents).filter(passes), named = withId(q);
  view.byId = named.length > 0;
  view.quoted = `"${q.trim()}"`;
  [view.patterns, matches] = searchTexts(filtered, view.byId ? view.quoted : q);
  view.inTexts = view.byId ? matches.length : 0;
  if (view.byId) [view.patterns, matches] = [[], named.filter(passes)];
}

function drawFilters() {
  const { mention, statement, group, keywords, q } = view, all = Math.max(question.documents.length, matches.length);
  const chip = (text, change) => button("chip", () => explore({ ...view, ...change }), text);
  const chips = [
    ...(mention === null ? [] : [chip(say.mentions(mention), { mention: null, statement: null })]),
    ...(statement === null ? [] : [chip(say.says(statement), { statement: null })]),
    ...(group === null ? [] : [chip(`${question.by}: ${groupName(group)}`, { group: null })]),
    ...keywords.map((name) => keywordButton(name, "chip", say.keyword(name))),
    ...(q.trim() ? [chip(`${view.byId ? "ID" : say.searched}: ${q.trim()}`, { q: "" })] : []),
  ];
  byId("filters").replaceChildren(...chips);
  byId("status").hidden = !chips.length;
  byId("matches").textContent = chips.length ? say.matches(matches.length, all) : say.documents(all);
  Object.assign(byId("in-texts"), { hidden: !view.inTexts, textContent: say.inTexts(view.inTexts, q.trim()) });
  byId("csv").hidden = !matches.length;
  if (byId("search").value !== q) byId("search").value = q;
  byId("group").selectedIndex = question.groups.findIndex(({ label }) => label === group) + 1;
  byId("reason").replaceChildren(...reasonFor(view));
  byId("reason").hidden = !byId("reason").hasChildNodes();
}

function drawList({ range = [0, PAGE], bars = BARS }) {
  const chosen = (name) => view.keywords.includes(name);
  findMatches();
  ranking = tally(matches, ({ own }) => own).sort((a, b) => b[1] - a[1] || chosen(b[0]) - chosen(a[0]));
  drawFilters();
  byId("chart").replaceChildren();
  moreBars(bars);
  showRange(...range);
}
