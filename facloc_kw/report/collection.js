// The data, and the small parts of which the page is built.
const say = WORDS[document.documentElement.lang] ?? WORDS.en;
const languageOf = new Map(data.topics);
let question; // The one that is shown. A collection without questions is one with no name.

// The file leaves out whatever is empty. A span counts characters through the title and then the text.
function unpack(doc) {
  const asked = data.questions[doc.question ?? 0];
  const { id, title = "", text = "", language = asked.language, cells = [], groups = [], statements = [], notice } = doc;
  const keywords = (doc.keywords ?? []).map(([at, score, spans = [], represents = [], spelling = data.names[at]]) => {
    if (!languageOf.has(data.names[at])) languageOf.set(data.names[at], language);
    return { name: data.names[at], score, spans, represents, spelling };
  });
  const mentioned = new Map((doc.topics ?? []).map(([at, rank, spans = []]) => [data.topics[at][0], { rank, spans }]));
  const own = new Set(keywords.map(({ name }) => name)), empty = Boolean(doc.blank);
  (asked.all ??= []).push({ id, title, text, language, cells, groups, statements, notice, keywords, mentioned, own, empty });
}

for (const doc of data.documents.splice(0)) unpack(doc);
for (const asked of data.questions) {
  asked.documents = (asked.all ??= []).filter(({ empty }) => !empty);
  for (const group of asked.groups) group.counts = new Map();
  for (const doc of asked.documents) {
    doc.groups = doc.groups.map((at) => asked.groups[at]);
    doc.statements = doc.statements.map((at) => data.statements[at]);
    for (const { counts } of doc.groups) for (const name of doc.mentioned.keys()) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
}

const groupOf = (label) => question.groups.find((group) => group.label === label);
const groupName = (label) => label || say.blankGroup;
const keywordOf = (group, name) => group?.keywords.find(({ text }) => text === name);
const countIn = (group, name) => group.counts.get(name) ?? 0;
const rateIn = (group, name) => countIn(group, name) / (group.answers || 1);

// Han characters are drawn differently in each language, so every piece of users' text says which it is in.
function inLanguage(node, language) {
  const traditional = language === "zh" && [...node.textContent].some((letter) => letter in data.respellings);
  node.setAttribute("lang", traditional ? "zh-Hant" : language);
  return node;
}

const phrase = (text, className = "name", language = languageOf.get(text) ?? question.language) =>
  inLanguage(element("span", className, text), language);

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

// A button moves what is under the pointer, so the rest of a double click is not meant for whatever arrives there.
let onButton = false;
addEventListener("mousedown", (event) => {
  if (event.detail < 2) onButton = Boolean(event.target.closest("button, [role=button], nav a"));
  else if (onButton) event.preventDefault();
}, true);
addEventListener("click", (event) => {
  if (onButton && event.detail > 1) event.stopPropagation(), event.preventDefault();
}, true);

function shaded(node, share) {
  node.style.setProperty("--share", `${100 * share}%`);
  return node;
}

const bar = (share) => shaded(element("span", "bar"), share);

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Shows a section with its heading and its note, or hides it.
function section(id, shown, heading, note) {
  byId(id).hidden = !shown;
  if (!shown) return false;
  byId(id).querySelector("h2").textContent = heading;
  byId(id).querySelector(".note").textContent = note;
  return true;
}
