// Quarto's search takes a query as one string, and cuts its snippets at any space. We keep its box, its list of results and
// its search.json, and replace the two functions between them: MiniSearch ranks by words, and a snippet is a whole sentence.
(() => {
  const {MiniSearch, stemmer} = searchLibraries;
  const WORD = /[\p{sc=Han}々]+|[\p{sc=Katakana}ー]+|\p{sc=Hiragana}+|[\p{sc=Latin}\p{sc=Greek}\p{sc=Hangul}\d]+/gu;
  const UNSPACED = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}]/u;
  const HIRAGANA = /^\p{sc=Hiragana}+$/u;
  const STOP_WORDS = new Set("a an and are can do does for from how i in is it my of on or the to what with".split(" "));
  const sentences = new Intl.Segmenter("en", {granularity: "sentence"});

  // Japanese has no spaces, so its terms are pairs of neighbouring characters.
  const pairs = run => run.length < 2 ? [run] : [...run.slice(1)].map((_, at) => run.slice(at, at + 2));

  // The stemmer turns a final y into i, which would stop "synony" from being the start of "synonym".
  const stem = word => stemmer(word).replace(/i$/, "y");

  function termsOf(text) {
    return (text.normalize("NFKC").toLowerCase().match(WORD) ?? [])
      .filter(word => !STOP_WORDS.has(word))
      .flatMap(word => UNSPACED.test(word) ? pairs(word) : stem(word));
  }

  // Hiragana is mostly grammar, as in 除外したい, so it counts only in a query that has nothing else.
  function termsAskedFor(query) {
    const terms = [...new Set(termsOf(query))], telling = terms.filter(term => !HIRAGANA.test(term));
    return telling.length ? telling : terms;
  }

  // Every page uses a name such as Extractor or min_score, so the entry that defines it, on a line of its own, comes first.
  // Words count for more side by side, and for less in the tutorial: someone who searches usually has a job to do.
  function weightOf({href, title, section, text}, query) {
    const names = query.split(/\s+/).filter(word => /[A-Z_]/.test(word) && termsOf(word).length);
    if (href.startsWith("reference/api") && text.split("\n").some(line => names.includes(line.trim()))) return 100;
    const verbatim = `${title}\n${section}\n${text}`.toLowerCase().includes(query.trim().toLowerCase());
    return (verbatim ? 3 : 1) * (href.startsWith("tutorial/") ? 0.5 : 1);
  }

  async function buildIndex() {
    const sections = await (await fetch(offsetURL("search.json"))).json();
    const index = new MiniSearch({
      fields: ["title", "section", "text"],
      storeFields: ["href", "title", "section", "text", "crumbs"],
      tokenize: termsOf,
      searchOptions: {
        tokenize: termsAskedFor,
        boost: {title: 2, section: 2},
        prefix: (term, at, terms) => at == terms.length - 1,  // The last word may be half typed.
        fuzzy: term => term.length > 6 && 1,  // A long one may have a wrong letter.
      },
    });
    // search.json holds its text as HTML.
    const plain = html => new DOMParser().parseFromString(html, "text/html").body.textContent;
    index.addAll(sections.map((section, id) => ({...section, id, text: plain(section.text)})));
    return index;
  }

  function marked(sentence, terms) {
    const escaped = text => Object.assign(document.createElement("p"), {textContent: text}).innerHTML;
    return sentence.split(new RegExp(`(${WORD.source})`, "u"))
      .map(piece => termsOf(piece).some(term => terms.includes(term))
        ? `<mark class="search-match">${escaped(piece)}</mark>` : escaped(piece))
      .join("");
  }

  // The sentence, table cell or line of code with most of the terms, the rarer the better. Prose counts double.
  function snippet(text, terms, query) {
    const all = [...sentences.segment(text)].map(({segment}) => segment.trim()).filter(Boolean), own = all.map(termsOf);
    const merits = all.map(() => 0);
    for (const term of new Set([...terms, ...termsOf(query)])) {
      const holders = [...all.keys()].filter(at => own[at].includes(term));
      for (const at of holders) merits[at] += (1 + 1 / holders.length) * (/[.?。？]$/.test(all[at]) ? 2 : 1);
    }
    return marked(all[merits.indexOf(Math.max(...merits))] ?? "", terms);
  }

  function search(query, index, {limit}) {
    const needed = termsAskedFor(query).length / 2;
    const found = index.search(query, {
      filter: section => section.queryTerms.length >= needed,
      boostDocument: (id, term, section) => weightOf(section, query),
    });
    return found.slice(0, limit).map(({href, title, section, crumbs, text, terms}) =>
      ({href, title, section, crumbs, text: snippet(text, terms, query)}));
  }

  let index;
  addEventListener("DOMContentLoaded", () => {
    window.readSearchData = () => index ??= buildIndex();
    window.fuseSearch = search;
  });
})();
