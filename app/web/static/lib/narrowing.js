// A table that is too wide for its panel, as on a phone, is laid out more narrowly.

/**
 * Make a box from `table` fit. First its headings are turned upright, which is enough for a table of letters.
 * Failing that its rows are stacked, and each cell has its heading over it.
 */
export function narrowing(box) {
  const table = box.querySelector("table");
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  for (const cell of table.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex];
  const fit = () => {
    table.className = "";
    for (const layout of ["upright", "stacked"]) {
      if (box.scrollWidth > box.clientWidth) table.className = layout;
    }
  };
  // Stacking changes the box's height, which may not be done while sizes are being reported.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(box);
  return box;
}
