// Taking things out of the page: the listed documents as CSV, and each picture as SVG or PNG.
function download(blob, subject, extension) {
  const name = [data.source.replace(/\.\w+$/, ""), question.name, subject].filter(Boolean).join(" - ");
  const link = Object.assign(element("a"), { href: URL.createObjectURL(blob), download: `${name.slice(-80)}.${extension}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// As in the command's CSV, an apostrophe stops Excel from running a cell as a formula, and a byte-order mark says UTF-8.
const FORMULA = /^(?![-+]?[0-9.,]*(?:[0-9][eE][-+]?[0-9]+)?%?$)(?:[\t\r]|\s*[-=+@＝＋－＠])/;

function downloadRows() {
  const titled = matches.some(({ title }) => title), [id, title, text, keywords] = say.csvColumns;
  const rows = matches.map((doc) => {
    const cells = new Map(doc.cells), own = doc.keywords.map(({ spelling }) => spelling).join("; ");
    return [doc.id, ...(titled ? [doc.title] : []), doc.text, ...data.columns.map((_, at) => cells.get(at) ?? ""), own];
  });
  const quoted = (cell) => `"${FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`;
  const header = [id, ...(titled ? [title] : []), question.name ?? text, ...data.columns, keywords];
  const lines = [header, ...rows].map((row) => `${row.map(quoted).join(",")}\r\n`);
  download(new Blob(["\ufeff", ...lines], { type: "text/csv" }), say.sections.explorer, "csv");
}

// Slide programs know only plain colours, and painting a pixel turns any CSS colour into one.
const plainColours = new Map();
function plainColour(colour) {
  if (colour === "none") return colour;
  if (!plainColours.has(colour)) {
    const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    for (pixel.fillStyle of ["#fff", colour]) pixel.fillRect(0, 0, 1, 1);
    const channels = [...pixel.getImageData(0, 0, 1, 1).data].slice(0, 3);
    plainColours.set(colour, `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`);
  }
  return plainColours.get(colour);
}

const fontOf = ({ fontFamily, fontSize, fontWeight }) => ({ "font-family": fontFamily, "font-size": fontSize, "font-weight": fontWeight });

// The lines into which the browser has broken a text node, each with its box.
function linesOf(node) {
  const lines = [], range = new Range();
  for (const { 0: letter, index } of node.data.matchAll(/[^]/gu)) {
    range.setStart(node, index), range.setEnd(node, index + letter.length);
    const box = [...range.getClientRects()].at(-1), line = lines.at(-1);
    if (line && (!box?.width || box.top < line.box.bottom - box.height / 2)) line.text += letter;
    else if (box?.width && letter.trim()) lines.push({ text: letter, box });
  }
  return lines;
}

// A picture is traced from the page as it is laid out, so that nothing has to be drawn in two ways.
function traced(node, origin) {
  const place = ({ left, top, width, height }) => ({ x: left - origin.left, y: top - origin.top, width, height });
  const style = getComputedStyle(node instanceof Text ? node.parentNode : node);
  if (node instanceof Text) {
    return linesOf(node).map(({ text, box }) => {
      const { x, y, height } = place(box), lang = node.parentNode.closest("[lang]").lang;
      return shape("text", { x, y: y + 0.8 * height, fill: plainColour(style.color), lang, ...fontOf(style) }, text);
    });
  }
  if (style.display === "none") return [];
  const box = place(node.getBoundingClientRect());
  if (node instanceof SVGSVGElement) {
    for (const part of node.querySelectorAll("*")) {
      const own = getComputedStyle(part), looks = { fill: plainColour(own.fill), stroke: part.tagName === "text" ? "none" : plainColour(own.stroke) };
      Object.assign(looks, { "stroke-width": own.strokeWidth, opacity: own.opacity, "text-anchor": own.textAnchor }, fontOf(own));
      for (const [name, value] of Object.entries(looks)) part.setAttribute(name, value);
    }
    const transform = `translate(${box.x} ${box.y}) scale(${box.width / node.viewBox.baseVal.width})`;
    return [shape("g", { transform }, ...node.cloneNode(true).children)];
  }
  const painted = style.backgroundColor !== "rgba(0, 0, 0, 0)";
  const rx = Math.min(parseFloat(style.borderRadius), box.height / 2);
  const ground = painted ? [shape("rect", { ...box, rx, fill: plainColour(style.backgroundColor) })] : [];
  return [...ground, ...[...node.childNodes].flatMap((child) => traced(child, origin))];
}

// What is traced is a copy at the width of a slide and in light colours, whatever the screen is like.
function pictureOf(section) {
  const copy = section.cloneNode(true), credit = [data.source, say.size(question.answers)].filter(Boolean).join(" · ");
  copy.className = "slide";
  if (question.name) copy.querySelector("h2").prepend(`${question.name}: `);
  copy.append(element("p", "soft credit", credit));
  document.body.append(copy);
  const box = copy.getBoundingClientRect(), [width, height] = [Math.ceil(box.width), Math.ceil(box.height)];
  const svg = shape("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, ...traced(copy, box));
  copy.remove();
  return { width, height, markup: new XMLSerializer().serializeToString(svg).replace(/[\0-\b\v\f\x0e-\x1f\ufffe\uffff]/g, "") };
}

async function downloadPicture(section, extension) {
  const { width, height, markup } = pictureOf(section), subject = say.sections[section.id];
  if (extension === "svg") return download(new Blob([markup], { type: "image/svg+xml" }), subject, "svg");
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(markup)}` });
  await image.decode();
  const canvas = Object.assign(element("canvas"), { width: 2 * width, height: 2 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, subject, "png"));
}

for (const tools of document.querySelectorAll(".tools")) {
  for (const extension of ["png", "svg"]) {
    const save = button(`link ${extension}`, () => downloadPicture(tools.closest("section"), extension), `↓ ${extension.toUpperCase()}`);
    tools.append(Object.assign(save, { title: say.savePicture }));
  }
}
byId("csv").onclick = downloadRows;
