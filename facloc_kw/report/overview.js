// The overview: the collection's keywords, what is said of them, and what sets each group apart.
const GROUPS_A_PAGE = 24, CHIPS = 8, MOST_PLAIN_GROUPS = 60, PRINTED_COLUMNS = 14;

function statementChip({ text, said, request }, documents, filter) {
  const parts = [phrase(said || text, "said"), " ", element("span", "soft", number(documents))];
  const chip = button("chip statement", () => explore({ ...filter, statement: text }), ...parts);
  if (request && !question.onlyRequests) chip.classList.add("request"), chip.prepend(element("span", "flag", say.request), " ");
  return chip;
}

// Each row is { name, documents, filter, beside }.
function drawBars(list, rows) {
  const most = Math.max(...rows.map(({ documents }) => documents));
  list.replaceChildren(...rows.map(({ name, documents, filter, beside = [] }) => {
    const figures = [element("span", "count", number(documents)), element("span", "soft rate", percent(documents / question.answers))];
    return element("li", "", button("row", () => explore(filter), bar(documents / most), phrase(name), ...figures), ...beside);
  }));
}

function drawTopics() {
  const { keywords, remarks, requests, coverage, gap } = question;
  const chips = (statements, filter) => statements.map(([at, documents]) => statementChip(data.statements[at], documents, filter));
  const opinions = keywords.some(({ said }) => said.length);
  const note = keywords.length ? `${question.onlyRequests ? say.wantedHelp : say.coverage(coverage)}${gap ? say.gap(gap) : say.optimal}` : say.noKeywords;
  section("keywords", true, question.onlyRequests ? say.wanted : opinions ? say.aboutOpinions : say.about, note);
  drawBars(byId("topics"), keywords.map(({ text, documents, said, represents }) => {
    const beside = said.length
      ? element("div", "chips statements", ...chips(said, { mention: text }))
      : phrase(opinions ? "" : represents.slice(0, 4).join(say.comma), "soft stands");
    return { name: text, documents, filter: { mention: text }, beside: [beside] };
  }));
  byId("remarks").replaceChildren(element("span", "soft", say.remarks), ...chips(remarks, {}));
  byId("remarks").hidden = !remarks.length;
  if (section("requests", requests.length, say.requests, say.requestsHelp)) {
    const rows = requests.map(([at, documents]) => ({ name: data.statements[at].text, documents }));
    drawBars(byId("asked"), rows.map((row) => ({ ...row, filter: { statement: row.name } })));
  }
  const besideGrid = keywords.length > 0 && question.grid.labels.length > 0 && question.grid.labels.length <= 12;
  byId("keywords").classList.toggle("narrow", besideGrid && !opinions && !requests.length);
  byId("requests").classList.toggle("narrow", besideGrid && requests.length > 0);
}

// A table is one stop for Tab, and the arrow keys move within it.
function moveInGrid(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  const cell = event.target.parentNode;
  const next = event.currentTarget.rows[cell.parentNode.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]]?.firstChild;
  event.preventDefault();
  if (next) (event.target.tabIndex = -1), (next.tabIndex = 0), next.focus();
}

// All cells share one scale, so a darker cell always means a higher rate.
function gridTable(groups, highest) {
  const cell = (tag, filter, ...children) => {
    const inner = element(printing ? "span" : "button", "cell", ...children); // A button in a repeated heading prints blank.
    return element(tag, "", Object.assign(inner, { onclick: () => explore(filter), tabIndex: -1 }));
  };
  const heads = groups.map(({ label, answers }) =>
    cell("th", { group: label }, phrase(groupName(label)), element("span", "soft size", say.size(answers))));
  const rows = question.grid.keywords.map((mention) => {
    const cells = groups.map((group) => {
      const rate = rateIn(group, mention), node = cell("td", { mention, group: group.label }, rate ? percent(rate).slice(0, -1) : "");
      shaded(node.firstChild, group.answers < question.grid.least ? 0 : rate / highest).classList.toggle("apart", Boolean(keywordOf(group, mention)));
      node.firstChild.ariaLabel = `${mention}, ${groupName(group.label)}: ${percent(rate)}`;
      return node;
    });
    return element("tr", "", cell("th", { mention }, phrase(mention)), ...cells);
  });
  const table = element("table", "", element("thead", "", element("tr", "", element("td"), ...heads)), element("tbody", "", ...rows));
  table.querySelector(".cell").tabIndex = 0;
  return Object.assign(table, { onkeydown: moveInGrid });
}

// Paper cannot scroll, so there the groups are dealt into tables of a few `columns` each.
function drawGrid(columns = Infinity) {
  const { keywords, labels, least } = question.grid, groups = labels.map(groupOf), all = question.groups.length;
  const note = say.gridHelp + (least ? say.unshaded(least) : "") + (labels.length < all ? say.largest(labels.length, all) : "");
  if (!section("picture", keywords.length && labels.length, say.grid(question.by), note)) return;
  const large = groups.filter(({ answers }) => answers >= least);
  const highest = Math.max(...large.flatMap((group) => keywords.map((name) => rateIn(group, name)))) || 1;
  const count = Math.ceil(groups.length / columns) || 1, width = Math.ceil(groups.length / count);
  const tables = Array.from({ length: count }, (_, at) => gridTable(groups.slice(at * width, (at + 1) * width), highest));
  byId("grid").replaceChildren(...tables);
}

function groupLink({ label, answers }) {
  return [button("group", () => explore({ group: label }), phrase(groupName(label))), element("span", "soft", ` ${say.documents(answers)}`)];
}

function groupEntry(group, most) {
  const { label, keywords } = group;
  const chips = keywords.map(({ text, rate, outside }) => {
    const rates = element("span", "soft", ` ${percent(rate)} / ${percent(outside)}`);
    return button("chip", () => explore({ mention: text, group: label }), phrase(text), rates);
  });
  const entry = element("dd", "chips", ...chips.slice(0, most));
  const unfold = ({ target }) => (target.replaceWith(...chips.slice(most)), chips[most].focus());
  if (chips.length > most) entry.append(button("link soft", unfold, say.rest(chips.length - most)));
  return element("div", "", element("dt", "", ...groupLink(group)), entry);
}

function moreGroups(count = GROUPS_A_PAGE, chips = CHIPS) {
  const list = byId("groups"), shown = list.childElementCount, groups = question.groups.filter(({ keywords }) => keywords.length);
  list.append(...groups.slice(shown, shown + count).map((group) => groupEntry(group, chips)));
  byId("more-groups").hidden = shown + count >= groups.length;
  return list.children[shown]?.querySelector("button");
}

function drawOverview() {
  const { name, all, answers, groups } = question;
  byId("summary").textContent = say.documents(all.length) + (all.length > answers ? ` · ${say.blank(all.length - answers)}` : "");
  byId("question").replaceChildren(phrase(name ?? ""));
  drawTopics();
  drawGrid();
  section("contrasts", groups.length, say.contrasts, say.contrastsHelp);
  byId("groups").replaceChildren();
  moreGroups();
  const plain = groups.filter(({ keywords }) => !keywords.length);
  const links = plain.length > MOST_PLAIN_GROUPS ? [] : plain.map((group) => element("span", "", ...groupLink(group)));
  byId("plain-groups").replaceChildren(...(plain.length ? [element("span", "soft", say.nothingApart(plain.length)), ...links] : []));
  drawTrends();
  drawMap();
  const jump = (node) => button("link", () => (node.id === "explorer" ? showList() : node.scrollIntoView()), say.sections[node.id]);
  byId("contents").replaceChildren(...[...document.querySelectorAll("section[id]:not([hidden])")].slice(1).map(jump));
}

// The figures, statements and typical documents of a keyword. All come from the chosen group, if there is one.
function reasonFor({ mention: name, group: label, statement }) {
  const group = groupOf(label), scope = group ?? question;
  const docs = question.documents.filter((doc) => doc.mentioned.has(name) && (label === null || doc.groups.includes(group)));
  if (!docs.length) return [];
  const [whole, rate] = [keywordOf(question, name), docs.length / scope.answers];
  const apart = (group ? [group] : question.groups).filter((other) => keywordOf(other, name));
  const trend = question.trends.find(({ text }) => text === name);
  const sentences = [
    group ? say.mentionedIn(groupName(label), docs.length, scope.answers, rate) : say.mentioned(docs.length, rate),
    whole && !group ? say.whyTopic(question.keywords.length) : "",
    trend && !group ? say.whyTrend(trend.earlier, trend.later, trend.since) : "",
    ...apart.slice(0, 5).map((other) => say.whyApart(groupName(other.label), rateIn(other, name), keywordOf(other, name).outside)),
  ];
  const represents = (keywordOf(group, name) ?? whole ?? keywordOf(apart[0], name))?.represents ?? [];
  const said = tally(docs, (doc) => doc.statements.filter((one) => one.topic === name && [null, label].includes(one.group)));
  const chips = said.map(([one, count]) =>
    Object.assign(statementChip(one, count, { mention: name, group: label }), { ariaPressed: one.text === statement }));
  const examples = typical(matches, name).map((doc) => element("li", "", excerptAround(doc, name), element("span", "soft", ` ${say.id(doc.id)}`)));
  return [
    element("h3", "", phrase(name)),
    element("p", "", sentences.join("").trim()),
    ...(represents.length ? [element("p", "", element("span", "soft", `${say.standsFor}: `), phrase(represents.join(say.comma)))] : []),
    ...(chips.length ? [element("div", "chips", ...chips)] : []),
    ...(examples.length ? [element("p", "soft", say.typical), element("ul", "", ...examples)] : []),
  ];
}

// Each item that `itemsOf` gives for some document, with its count, the commonest first.
function tally(docs, itemsOf) {
  const counts = new Map();
  for (const doc of docs) for (const item of itemsOf(doc)) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function typical(docs, name) {
  const different = new Map();
  for (const doc of [...docs].sort((a, b) => a.mentioned.get(name).rank - b.mentioned.get(name).rank)) {
    if (different.size < 3 && !different.has(doc.text)) different.set(doc.text, doc);
  }
  return [...different.values()];
}

function excerptAround(doc, name) {
  const text = doc.text || doc.title, marks = marksAt(doc, doc.mentioned.get(name).spans, ["chosen"]).filter(({ inText }) => inText);
  const [start, end] = excerptOf(text, marks, 200);
  return phrase(`${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`, "", doc.language);
}
