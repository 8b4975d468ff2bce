// The overview: the collection's keywords, the picture of groups against keywords, and each group's own.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { documents, topics, groups, whole } = data;
const say = WORDS[document.documentElement.lang] ?? WORDS.en;
const GROUPS_A_PAGE = 24, CHIPS = 8;

const groupName = (label) => label || say.blankGroup;
const keywordOf = (group, name) => group?.keywords.find(({ text }) => text === name);

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

// A click that filters moves what is under the pointer, so the rest of a double click is not meant for what arrives there.
let justFiltered = false;
addEventListener("mousedown", (event) => (event.detail < 2 ? (justFiltered = false) : justFiltered && event.preventDefault()), true);
addEventListener("click", (event) => {
  if (justFiltered && event.detail > 1) event.stopPropagation(), event.preventDefault();
}, true);

function filterButton(className, filter, ...children) {
  return button(className, () => ((justFiltered = true), filter()), ...children);
}

function shaded(node, share) {
  node.style.setProperty("--share", `${100 * share}%`);
  return node;
}

function drawTopics(explore) {
  const most = Math.max(...whole.keywords.map((topic) => topic.documents));
  const proof = whole.optimal ? say.optimal : say.gap(whole.bound / whole.objective - 1);
  byId("coverage").textContent = whole.keywords.length ? `${say.coverage(whole.coverage)} ${proof}` : say.noKeywords;
  for (const topic of whole.keywords) {
    const parts = [
      element("span", "name", topic.text),
      element("span", "soft stands", topic.represents.slice(0, 5).join(", ")),
      element("span", "count", number(topic.documents)),
      element("span", "soft rate", percent(topic.rate)),
    ];
    const bar = filterButton("", () => explore({ mention: topic.text }), ...parts);
    byId("topics").append(element("li", "", shaded(bar, topic.documents / most)));
  }
}

// The picture is one stop for Tab, and the arrow keys move within it.
function moveInGrid(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  const cell = event.target.parentNode;
  const next = byId("grid").rows[cell.parentNode.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]]?.firstChild;
  event.preventDefault();
  if (next) (event.target.tabIndex = -1), (next.tabIndex = 0), next.focus();
}

function drawPicture(explore) {
  const { keywords, labels, rates } = data.grid, table = byId("grid"), section = byId("picture");
  const shown = labels.map((label) => groups.find((group) => group.group === label));
  const cell = (tag, filter, text) => {
    const inner = Object.assign(filterButton("", () => explore(filter), text), { tabIndex: -1 });
    return element(tag, "", inner);
  };
  const heads = labels.map((group) => cell("th", { group }, groupName(group)));
  table.createTHead().append(element("tr", "", element("td"), ...heads));
  const body = table.createTBody();
  keywords.forEach((mention, row) => {
    const highest = Math.max(...rates[row]) || 1;
    const cells = rates[row].map((rate, column) => {
      const group = labels[column], node = cell("td", { mention, group }, !rate ? "" : rate < 0.005 ? "·" : (100 * rate).toFixed(0));
      shaded(node.firstChild, rate / highest).classList.toggle("apart", Boolean(keywordOf(shown[column], mention)));
      node.firstChild.ariaLabel = `${mention}, ${groupName(group)}: ${percent(rate)}`;
      return node;
    });
    body.append(element("tr", "", cell("th", { mention }, mention), ...cells));
  });
  table.querySelector("button").tabIndex = 0;
  table.onkeydown = moveInGrid;
  section.querySelector("h2").textContent = say.picture(data.by);
  section.querySelector("p").append(say.pictureHelp, labels.length < groups.length ? ` ${say.largest(labels.length, groups.length)}` : "");
  section.hidden = false;
}

function groupEntry({ group, documents: size, keywords }, explore) {
  const chips = keywords.map(({ text, rate, rate_outside: outside }) => {
    const rates = element("span", "soft", ` ${percent(rate)} / ${percent(outside)}`);
    return filterButton("chip", () => explore({ mention: text, group }), element("span", "name", text), rates);
  });
  const entry = element("dd", "chips", ...chips.slice(0, CHIPS));
  const unfold = ({ target }) => (target.replaceWith(...chips.slice(CHIPS)), chips[CHIPS].focus());
  if (chips.length > CHIPS) entry.append(button("link soft", unfold, say.rest(chips.length - CHIPS)));
  if (!chips.length) entry.append(element("span", "soft", say.nothingApart));
  const name = filterButton("link", () => explore({ group }), groupName(group));
  return [element("dt", "", name, element("span", "soft", ` ${say.documents(size)}`)), entry];
}

function drawGroups(explore, count) {
  const list = byId("groups"), shown = list.childElementCount / 2;
  for (const group of groups.slice(shown, shown + count)) list.append(...groupEntry(group, explore));
  byId("more-groups").hidden = shown + count >= groups.length;
  return list.children[2 * shown]?.firstChild;
}

// `explore` is called with the filter that a click asks for.
function drawOverview(explore) {
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say[node.dataset.say];
  document.title = [data.source, say.title].filter(Boolean).join(" – ");
  byId("source").textContent = data.source && say.source(data.source);
  byId("summary").textContent = say.documents(documents.length) + (whole.blank ? ` · ${say.blank(whole.blank)}` : "");
  byId("warnings").hidden = !data.warnings.length;
  byId("warnings").firstChild.textContent = say.warnings(data.warnings.length);
  for (const warning of data.warnings) byId("warnings").lastChild.append(element("li", "", warning));
  drawTopics(explore);
  const pictured = groups.length > 0 && data.grid.keywords.length > 0;
  if (pictured) drawPicture(explore);
  byId("overview").classList.toggle("alone", !pictured);
  byId("contrasts").hidden = !groups.length;
  drawGroups(explore, GROUPS_A_PAGE);
  byId("more-groups").onclick = () => drawGroups(explore, GROUPS_A_PAGE).focus();
}

// Why a keyword of the overview was chosen, and what it stands for.
function reasonFor(name, label) {
  const sources = [...groups.filter(({ group }) => group === label), whole, ...groups];
  const topic = sources.map((group) => keywordOf(group, name)).find(Boolean);
  if (!topic) return [];
  const count = documents.filter((doc) => doc.mentioned.has(name)).length;
  const rank = whole.keywords.findIndex(({ text }) => text === name) + 1;
  const apart = groups.filter((group) => keywordOf(group, name) && (label === null || group.group === label));
  const sentences = [
    say.mentioned(count, count / (whole.documents - whole.blank)),
    ...(rank ? [say.whyTopic(rank, whole.keywords.length)] : []),
    ...apart.slice(0, 5).map((group) => {
      const { rate, rate_outside: outside } = keywordOf(group, name);
      return say.whyApart(groupName(group.group), rate, outside);
    }),
  ];
  const examples = topic.examples.map(({ id, text }) => element("li", "", text, element("span", "soft", ` ${id}`)));
  return [
    element("h3", "", name),
    element("p", "", sentences.join(" ")),
    ...(topic.represents.length ? [element("p", "", element("span", "soft", `${say.standsFor}: `), topic.represents.join(", "))] : []),
    element("p", "soft", say.typical),
    element("ul", "", ...examples),
  ];
}
