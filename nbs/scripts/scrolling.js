// Phones hide their scroll bars, so a box with more to its side is marked, and styles.css writes a hint above it.
addEventListener("DOMContentLoaded", () => {
  const watcher = new ResizeObserver(changes => {
    for (const {target: box} of changes) box.classList.toggle("overflows", box.scrollWidth > box.clientWidth + 2);
  });
  document.querySelectorAll(".scrolls, .cell-output-display, .equation, .cell-output pre").forEach(box => watcher.observe(box));
});
