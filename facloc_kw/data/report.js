"use strict";
// Users' text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const { documents, names, colours } = JSON.parse(byId("data").textContent);
const PAGE = 30, BARS = 25, EXCERPT = 1200;
const chosen = new Set();
let matches = [], ranking = [];

const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const fold = (text) => text.normalize("NFKC").toLowerCase();
const textOf = (piece) => (typeof piece === "string" ? piece : piece[0]);
const whole = (pieces) => pieces.map(textOf).join("");

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function keywordButton(keyword, className, ...children) {
  const button = element("button", className, ...children);
  button.dataset.keyword = keyword;
  button.setAttribute("aria-pressed", chosen.has(keyword));
  button.onclick = () => {
    if (!chosen.delete(keyword)) chosen.add(keyword);
    refresh();
    document.querySelector(`#chart [data-keyword="${keyword}"]`)?.focus({ preventScroll: true });
  };
  return button;
}

function coloured(node, rank) {
  node.style.setProperty("--hue", colours[rank % colours.length]);
  return node;
}

// Fills `node` with about `room` characters of the pieces, and says whether that was all of them.
function fill(node, pieces, doc, room) {
  node.replaceChildren();
  for (const piece of pieces) {
    if (typeof piece === "string") {
      if (piece.length > room) {
        // The cut must not fall inside a surrogate pair.
        node.append(piece.slice(0, Math.max(room, 0)).replace(/[\ud800-\udbff]$/, ""), "…");
        return false;
      }
      node.append(piece);
    } else {
      const [text, ...ranks] = piece;
      const picked = ranks.find((rank) => chosen.has(doc.keywords[rank][0]));
      const mark = coloured(element("mark", picked === undefined ? "" : "chosen", text), picked ?? ranks[0]);
      mark.title = ranks.map((rank) => doc.keywords[rank][1]).join(" / ");
      node.append(mark);
    }
    room -= textOf(piece).length;
  }
  return true;
}

function article(doc) {
  const [title, chips, text] = [element("h3", ""), element("div", "chips"), element("p", "text")];
  const more = element("button", "link", "Show more of the text");
  let room = EXCERPT;
  fill(title, doc.title, doc, Infinity);
  more.hidden = fill(text, doc.text, doc, room);
  more.onclick = () => (more.hidden = fill(text, doc.text, doc, (room *= 50)));
  doc.keywords.forEach(([keyword, spelling, score], rank) => {
    const chip = coloured(keywordButton(keyword, "chip", spelling), rank);
    chip.title = `score ${score}`;
    chips.append(chip);
  });
  const notice = element("p", "soft notice", doc.notice ?? (doc.keywords.length ? "" : "No keywords"));
  const parts = [element("p", "soft id", doc.id), title, chips, notice, text, more];
  const node = element("article", "", ...parts.filter((part) => part.hasChildNodes()));
  node.lang = doc.language ?? "";
  return node;
}

function bar([keyword, count]) {
  const button = keywordButton(keyword, "", element("span", "name", names[keyword]), element("span", "count", number(count)));
  button.style.setProperty("--share", `${(100 * count) / ranking[0][1]}%`);
  return element("li", "", button);
}

// Only what has been asked for is in the page, so its size does not grow with the collection.
function showMore(id, items, render, step) {
  const list = byId(id), shown = list.childElementCount;
  list.append(...items.slice(shown, shown + step).map(render));
  byId(`more-${id}`).hidden = list.childElementCount === items.length;
}
const moreBars = () => showMore("chart", ranking, bar, BARS);
const moreDocuments = () => showMore("documents", matches, article, PAGE);

function refresh() {
  const terms = fold(byId("search").value).split(/\s+/).filter(Boolean), required = [...chosen];
  const searchable = (doc) => (doc.folded ??= fold(`${doc.id}\n${whole(doc.title)}\n${whole(doc.text)}`));
  matches = documents.filter(
    (doc) => required.every((keyword) => doc.distinct.has(keyword)) && terms.every((term) => searchable(doc).includes(term)),
  );
  const counts = new Map();
  for (const doc of matches) for (const keyword of doc.distinct) counts.set(keyword, (counts.get(keyword) ?? 0) + 1);
  ranking = [...counts].sort((a, b) => b[1] - a[1] || chosen.has(b[0]) - chosen.has(a[0]) || a[0] - b[0]);

  const filtered = required.length + terms.length > 0;
  byId("matches").textContent = (filtered ? `${number(matches.length)} of ` : "") + counted(documents.length, "document");
  byId("scope").textContent = filtered ? "Keywords of these documents" : "Top keywords";
  byId("clear").hidden = !filtered;
  byId("filters").replaceChildren(...required.map((keyword) => keywordButton(keyword, "chip", names[keyword])));
  byId("chart").replaceChildren();
  byId("documents").replaceChildren();
  moreBars();
  moreDocuments();
  scrollTo(0, 0);
}

for (const doc of documents) doc.distinct = new Set(doc.keywords.map(([keyword]) => keyword));
const without = documents.filter((doc) => !doc.keywords.length).length;
byId("summary").textContent =
  `${counted(documents.length, "document")} · ${counted(names.length, "distinct keyword")}` +
  (without ? ` · ${counted(without, "document")} without keywords` : "");
byId("search").oninput = refresh;
byId("more-chart").onclick = moreBars;
byId("more-documents").onclick = moreDocuments;
byId("clear").onclick = () => {
  chosen.clear();
  byId("search").value = "";
  refresh();
};
refresh();
