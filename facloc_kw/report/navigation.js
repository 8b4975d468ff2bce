// The address, the history and printing. What the page shows follows from the address alone, so a link keeps it.
const SINGLE = ["question", "left", "right", "mention", "statement", "group"], MOST_PRINTED = 2000;
let view, typing = false, resting;

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  return { ...Object.fromEntries(SINGLE.map((name) => [name, address.get(name)])), keywords: address.getAll("keyword"), q: address.get("q") ?? "" };
}

// Each step of the history remembers how much of the list was shown, and which document was at the top.
function rememberPlace() {
  clearTimeout(resting);
  if (printing) return;
  const nodes = [...byId("documents").children], first = nodes.findIndex((node) => node.getBoundingClientRect().bottom > 0);
  const top = nodes[0]?.getBoundingClientRect().top < innerHeight ? nodes[first]?.getBoundingClientRect().top : undefined;
  history.replaceState({ range: [from, to], bars: byId("chart").childElementCount, first, top, scrollY }, "");
}

function restorePlace() {
  clearTimeout(resting);
  const place = history.state;
  refresh(place ?? {});
  const node = place?.top === undefined ? null : byId("documents").children[place.first];
  if (node) scrollBy(0, node.getBoundingClientRect().top - place.top);
  else if (place) scrollTo(0, place.scrollY);
  else if (!byId("status").hidden) showList();
}

// A new filter keeps the question and the two groups that are compared.
function go(filter, replace = false) {
  const next = { question: view.question, left: view.left, right: view.right, ...filter };
  const entries = [...SINGLE.map((name) => [name, next[name]]), ...(next.keywords ?? []).map((name) => ["keyword", name]), ["q", next.q || null]];
  const address = `#${new URLSearchParams(entries.filter(([, value]) => typeof value === "string"))}`;
  if (address !== (location.hash || "#")) {
    if (!replace) rememberPlace();
    history[replace ? "replaceState" : "pushState"](null, "", address);
  }
  refresh({});
}

function showList() {
  byId("explorer").scrollIntoView();
  byId("matches").focus({ preventScroll: true });
}

function explore(filter) {
  go(filter);
  showList();
}

function refresh(place) {
  const [before, shown] = [view, question];
  view = readAddress();
  question = data.questions.find(({ name }) => name === view.question) ?? data.questions[0];
  typing = false;
  if (question !== shown || view.left !== before.left || view.right !== before.right) drawComparison(view);
  if (question !== shown) {
    drawOverview();
    const names = [say.allGroups(question.by), ...question.groups.map(({ label }) => groupName(label))];
    byId("group").replaceChildren(...names.map((name) => new Option(name)));
    Object.assign(byId("group"), { hidden: !question.groups.length, ariaLabel: question.by });
    [...byId("questions").children].forEach((tab, at) => (tab.ariaPressed = data.questions[at] === question));
  }
  drawList(place);
}

// One search is one step of the history, however many keys it took. Half-converted kana are not searched for.
function search(event) {
  if (event.isComposing) return;
  const before = location.hash, continued = typing;
  go({ ...view, q: byId("search").value }, continued);
  typing = continued || location.hash !== before;
}

// Paper has no buttons, so it gets every group's keywords and every matching document, whole, or else says what it lacks.
let onScreen;
function setPrinting(wanted) {
  if (printing === wanted) return;
  printing = wanted;
  byId("printed").hidden = !printing || matches.length <= MOST_PRINTED;
  if (printing) {
    onScreen = { range: [from, to], nodes: ["documents", "groups", "grid"].map((id) => [id, [...byId(id).children]]), more: byId("more-groups").hidden };
    const start = Math.max(0, Math.min(from, matches.length - MOST_PRINTED));
    drawGrid(PRINTED_COLUMNS);
    byId("groups").replaceChildren();
    moreGroups(MOST_PRINTED, Infinity);
    showRange(start, start + MOST_PRINTED);
    byId("printed").textContent = say.printed(from + 1, to, matches.length);
  } else {
    setRange(...onScreen.range);
    for (const [id, nodes] of onScreen.nodes) byId(id).replaceChildren(...nodes);
    byId("more-groups").hidden = onScreen.more;
  }
}

for (const node of document.querySelectorAll("[data-say]")) node.textContent = say[node.dataset.say];
document.title = [data.source, say.title].filter(Boolean).join(" – ");
byId("source").textContent = data.source && say.source(data.source);
byId("warnings").hidden = !data.warnings.length;
byId("warnings").firstChild.textContent = say.warnings(data.warnings.length);
for (const warning of data.warnings) byId("warnings").lastChild.append(element("li", "", warning));
for (const { name, language } of data.questions.length > 1 ? data.questions : []) {
  byId("questions").append(button("tab", () => go({ question: name }), phrase(name, "", language)));
}

Object.assign(byId("search"), { placeholder: say.search, ariaLabel: say.search, oninput: search });
byId("search").addEventListener("compositionend", search);
byId("group").onchange = ({ target }) => go({ ...view, group: question.groups[target.selectedIndex - 1]?.label });
for (const id of ["left", "right"]) {
  Object.assign(byId(id), { ariaLabel: say[id], onchange: () => go({ ...view, left: byId("left").value, right: byId("right").value }) });
}
byId("clear").onclick = () => explore({});
byId("in-texts").onclick = () => explore({ ...view, q: view.quoted });
byId("back").onclick = () => (scrollTo(0, 0), byId("topics").querySelector("button")?.focus({ preventScroll: true }));
byId("more-groups").onclick = () => moreGroups().focus();
byId("more-chart").onclick = () => moreBars().focus();
byId("more-documents").onclick = () => extend(from, to + PAGE);
byId("earlier").onclick = () => extend(from - PAGE, to);
byId("last").onclick = () => (showRange(matches.length - PAGE, matches.length), byId("documents").lastChild.focus());
byId("first").onclick = () => (showRange(0, PAGE), showList());

// Browsers limit how often the history may change, so the place is remembered only once scrolling rests.
history.scrollRestoration = "manual";
for (const name of ["scroll", "click"]) addEventListener(name, () => (clearTimeout(resting), (resting = setTimeout(rememberPlace, 200))));
addEventListener("beforeunload", rememberPlace);
addEventListener("popstate", restorePlace);
// The medium flips back and forth during one job. Following it then would let the browser count the pages of a short list.
let inJob = false;
addEventListener("beforeprint", () => setPrinting((inJob = true)));
addEventListener("afterprint", () => setPrinting((inJob = false)));
matchMedia("print").addEventListener("change", (media) => inJob || setPrinting(media.matches));
restorePlace();
