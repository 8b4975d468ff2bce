// Searching and marking. Users' text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) node.append(child);
  return node;
}

// Width, case, accents, traditional Chinese characters and the kinds of apostrophe and hyphen make no difference to a search.
const LETTERS = { ς: "σ", ß: "ss", œ: "oe", æ: "ae", ø: "o", ł: "l", đ: "d", ı: "i" };
const RESPELLED = new RegExp(`[${Object.keys({ ...LETTERS, ...data.respellings }).join("")}]`, "g");
const fold = (text) =>
  text
    .replace(/[’‘ʼ´`′]/g, "'")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+|\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[‐–—−]/g, "-")
    .replace(RESPELLED, (letter) => LETTERS[letter] ?? data.respellings[letter])
    .normalize("NFC");

// A query is made of words, and of phrases in any language's quotation marks. The last quotation may still be open.
const QUOTES = `"“”„«»‹›「」『』【】《》〈〉〝〟`;
const TERM = new RegExp(`[${QUOTES}]([^${QUOTES}]*)([${QUOTES}]|$)|'(\\S.*?)'(?!\\S)|[^\\s${QUOTES}]+`, "gu");

function termsOf(query) {
  const terms = [...fold(query).matchAll(TERM)].map(([all, quoted, closed, single]) => ({
    text: (quoted ?? single ?? all).trim(),
    whole: Boolean(closed || single),
  }));
  return terms.filter(({ text }) => text);
}

// Where a script has spaces, a term matches the start of a word. Numbers, quoted phrases and words under `shortest`
// letters match whole, so that AI does not find "aims". A katakana word matches with or without its final ー.
function patternOf({ text, whole }, shortest) {
  const starred = text.length > 1 && text.endsWith("*"), word = starred ? text.slice(0, -1) : text;
  const kind = (character) => ["\\p{LC}", "\\d"].find((set) => new RegExp(set, "u").test(character));
  const [first, last] = [kind(word[0]), kind(word.at(-1))];
  const body = word
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/\s+|(?<=\p{L})-(?=\p{L})/gu, "[\\s-]+")
    .replace(/[ァ-ヺー]{3,}/g, (run) => (run.length === 3 && run.endsWith("ー") ? run : `${run.replace(/ー$/, "")}ー?`));
  const open = starred || (!whole && last !== "\\d" && word.length >= shortest);
  const plural = last === "\\d" ? "" : word.length > 2 ? "(?:e?s)?" : "s?";
  const ending = !last ? "" : open ? `${last}*` : `${plural}(?!${last})`;
  return new RegExp(`${first ? `(?<!${first})` : ""}${body}${ending}`, "gu");
}

// Where the patterns match, as offsets into the text as written, which folding can shorten or lengthen.
function findAll(text, patterns) {
  if (!patterns.length) return [];
  const starts = [], ends = [], folds = new Map();
  let folded = "";
  for (const { 0: letter, index } of text.matchAll(/[^][\p{M}ﾞﾟ\u1160-\u11ff]*/gu)) {
    folded += folds.get(letter) ?? folds.set(letter, fold(letter)).get(letter);
    while (starts.length < folded.length) starts.push(index), ends.push(index + letter.length);
  }
  const matches = patterns.flatMap((pattern) => [...folded.matchAll(pattern)]);
  return matches.map((match) => [starts[match.index], ends[match.index + match[0].length - 1]]);
}

// Python counts characters and JavaScript counts UTF-16 units, so their offsets part at the first emoji.
function offsetsIn(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (offset) => units[offset];
}

// text[from:to] as nodes. Marks may nest or overlap, so the text is cut at each end of each one.
function marked(text, marks, from = 0, to = text.length) {
  const nodes = document.createDocumentFragment(), starting = new Map([[from, []], [to, []]]);
  for (const mark of marks.filter(({ start, end }) => start < to && end > from)) {
    for (const cut of [Math.max(mark.start, from), Math.min(mark.end, to)]) if (!starting.has(cut)) starting.set(cut, []);
    starting.get(Math.max(mark.start, from)).push(mark);
  }
  const cuts = [...starting.keys()].sort((a, b) => a - b);
  let covering = [];
  cuts.slice(1).forEach((right, at) => {
    const left = cuts[at], piece = text.slice(left, right);
    covering = [...covering, ...starting.get(left)].filter(({ end }) => end > left);
    covering.sort((a, b) => b.kinds.length - a.kinds.length || a.end - a.start - (b.end - b.start));
    if (!covering.length) return nodes.append(piece);
    const node = element("mark", [...new Set(covering.flatMap(({ kinds }) => kinds))].join(" "), piece);
    const hue = covering.find((mark) => mark.hue)?.hue;
    if (hue) node.style.setProperty("--hue", hue);
    nodes.append(node);
  });
  return nodes;
}

// The stretch of a long text to show while it is folded: its start, or else the first thing that was asked for.
function excerptOf(text, marks, length) {
  const firstOf = (kind) => marks.reduce((least, mark) => (mark.kinds.includes(kind) ? Math.min(least, mark.start) : least), Infinity);
  const wanted = [firstOf("found"), firstOf("chosen"), 0].find(Number.isFinite);
  const from = wanted < length * 0.8 ? 0 : Math.max(0, Math.min(wanted - length / 10, text.length - length));
  const outsidePair = (at) => at + /[\udc00-\udfff]/.test(text[at] ?? "");
  return [outsidePair(from), outsidePair(Math.min(from + length, text.length))];
}
