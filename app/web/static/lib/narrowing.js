// A table that is too wide for its panel, as on a phone, is shown a row at a time.

/** Make a box from `table` stack its rows whenever they do not fit. Each cell then has its heading over it. */
export function narrowing(box) {
  const table = box.querySelector("table");
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  for (const cell of table.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex];
  const fit = () => {
    table.classList.remove("stacked");
    table.classList.toggle("stacked", box.scrollWidth > box.clientWidth);
  };
  // Stacking changes the box's height, which may not be done while sizes are being reported.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(box);
  return box;
}
