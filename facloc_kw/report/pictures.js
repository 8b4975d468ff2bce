// Two groups side by side, the rising and falling keywords, and the map.
const COMPARED = 16, FIRST_TRENDS = 4;

// The two largest groups stand side by side until others are chosen. Bars on both sides share one scale.
function drawComparison({ left, right }) {
  const groups = question.groups.filter(({ answers }) => answers);
  if (!section("comparison", groups.length > 1, say.comparison, say.comparisonHelp)) return;
  const largest = [...groups].sort((a, b) => b.answers - a.answers).slice(0, 2), usual = groups.filter((group) => largest.includes(group));
  const sides = [groupOf(left) ?? usual[0], groupOf(right) ?? usual[1]];
  ["left", "right"].forEach((id, side) => {
    byId(id).replaceChildren(...groups.map(({ label }) => new Option(groupName(label), label, false, label === sides[side].label)));
  });
  const names = new Set([question, ...sides].flatMap(({ keywords }) => keywords.map(({ text }) => text)));
  const rows = [...names].map((name) => ({ name, lead: rateIn(sides[0], name) - rateIn(sides[1], name) }))
    .filter(({ name }) => sides.some((group) => countIn(group, name)))
    .sort((a, b) => Math.abs(b.lead) - Math.abs(a.lead)).slice(0, COMPARED).sort((a, b) => b.lead - a.lead);
  const highest = Math.max(...rows.flatMap(({ name }) => sides.map((group) => rateIn(group, name))));
  const cell = (group, name) => {
    const figures = element("span", "figures", percent(rateIn(group, name)), element("span", "soft", ` (${number(countIn(group, name))})`));
    const track = element("span", "track", bar(rateIn(group, name) / highest));
    const node = button(keywordOf(group, name) ? "apart" : "", () => explore({ mention: name, group: group.label }), track, figures);
    return element("td", "", Object.assign(node, { ariaLabel: `${name}, ${groupName(group.label)}: ${figures.textContent}` }));
  };
  const head = ({ label, answers }) => element("th", "", phrase(groupName(label)), element("span", "soft", ` ${say.size(answers)}`));
  byId("pair").replaceChildren(
    element("thead", "", element("tr", "", head(sides[0]), element("td"), head(sides[1]))),
    element("tbody", "", ...rows.map(({ name }) => element("tr", "", cell(sides[0], name), element("th", "", phrase(name)), cell(sides[1], name)))),
  );
}

// The line is the rate in each period, and the steps are the rates before and after the largest change.
function trendChart({ timeline, earlier, later, since }) {
  const { periods } = question, top = Math.max(...timeline), [left, right, floor] = [36, 234, 78];
  const x = (at) => +(left + ((right - left) * at) / (periods.length - 1)).toFixed(1), y = (rate) => +(floor - (68 * rate) / top).toFixed(1);
  const points = timeline.flatMap((rate, at) => (rate === null ? [] : [`${x(at)},${y(rate)}`])), turn = x(periods.indexOf(since) - 0.5);
  const label = (text, x, y, anchor) => shape("text", { x, y, "text-anchor": anchor }, text);
  return shape("svg", { viewBox: "0 0 240 96", "aria-hidden": true },
    shape("path", { class: "axis", d: `M${left},${floor}H${right}` }),
    shape("path", { class: "steps", d: `M${left},${y(earlier)}H${turn}V${y(later)}H${right}` }),
    shape("polyline", { class: "line", points: points.join(" ") }),
    label(percent(top), left - 4, y(top) + 3, "end"), label("0", left - 4, floor + 3, "end"),
    label(periods[0], left, 92, "start"), label(periods.at(-1), right, 92, "end"));
}

function drawTrends() {
  const { periods, trends } = question;
  if (!section("trends", periods.length > 1, say.trends, trends.length ? say.trendsHelp : say.noTrends)) return;
  byId("trends").querySelector(".tools").hidden = !trends.length;
  const beyondFirst = (way) => trends.filter(({ rising }) => rising === way).slice(FIRST_TRENDS);
  const folded = trends.length > 2 * FIRST_TRENDS ? [true, false].flatMap(beyondFirst) : [];
  byId("changes").replaceChildren(...trends.map((trend) => {
    const { text, earlier, later, since, rising } = trend;
    const title = element("span", "title", element("span", "arrow", rising ? "▲ " : "▼ "), phrase(text));
    const change = element("span", "soft", say.change(earlier, later, since));
    const node = button(rising ? "rising" : "falling", () => explore({ mention: text }), title, change, trendChart(trend));
    node.classList.toggle("folded", folded.includes(trend));
    return node;
  }));
  Object.assign(byId("more-trends"), { hidden: !folded.length, textContent: say.rest(folded.length) });
}

byId("more-trends").onclick = ({ target }) => {
  const folded = byId("changes").querySelectorAll(".folded");
  for (const node of folded) node.classList.remove("folded");
  target.hidden = true;
  folded[0].focus();
};

// The places of the keywords are worked out in Python, so this is the same map as in a saved picture.
function drawMap() {
  const { width, height, nodes, links } = question.map;
  if (!section("map", links.length, say.map, say.mapHelp)) return;
  const lines = links.map(([one, other, thickness, documents]) => {
    const [a, b] = [nodes[one], nodes[other]], tip = shape("title", {}, `${a.text} – ${b.text}: ${say.documents(documents)}`);
    return shape("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y, "stroke-width": thickness }, tip);
  });
  const labels = nodes.map(({ text, x, y, radius, colour, name, phrases }) => {
    const ground = ([, y, size, width]) => shape("rect", { x: x - width / 2, y: y - 0.6 * size, width, height: 1.2 * size });
    const label = (kind) => ([line, y, size]) => shape("text", { class: kind, x, y: y + 0.36 * size, "font-size": size }, line);
    const node = shape("g", { role: "button", tabindex: 0, "aria-label": text, lang: languageOf.get(text) },
      ...[...name, ...phrases].map(ground), shape("circle", { cx: x, cy: y, r: radius, fill: colour }),
      ...name.map(label("name")), ...phrases.map(label("stands")));
    node.onclick = () => explore({ mention: text });
    node.onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), node.onclick());
    return node;
  });
  byId("network").replaceChildren(shape("svg", { viewBox: `0 0 ${width} ${height}` }, ...lines, ...labels));
}
