// Marks the tables that need help on a narrow screen. styles.css says how each kind is shown.
addEventListener("DOMContentLoaded", () => {
  // A table of sentences would be a few words wide, so its cells stand one under another, each after its column's heading.
  for (const table of document.querySelectorAll(".scrolls > table:not(.dataframe)")) {
    const headings = [...table.querySelectorAll("thead th")], cells = [...table.querySelectorAll("td")];
    table.classList.toggle("stacks", cells.some(cell => cell.textContent.length > 60));
    if (headings.length > 2) cells.forEach(cell => cell.dataset.heading = headings[cell.cellIndex].textContent);
  }

  // A table that the command printed would lose its columns if its lines were wrapped.
  for (const output of document.querySelectorAll(".cell-output pre")) {
    output.classList.toggle("aligned", /^-+( +-+)+$/m.test(output.textContent));
  }

  // Phones hide their scroll bars, so a box that has more to its side needs a hint.
  const watcher = new ResizeObserver(changes => {
    for (const {target: box} of changes) box.classList.toggle("overflows", box.scrollWidth > box.clientWidth + 2);
  });
  document.querySelectorAll("main :is(.scrolls, .cell-output-display, .equation, pre)").forEach(box => watcher.observe(box));
});
