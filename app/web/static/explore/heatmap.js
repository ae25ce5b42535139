// The heat map. Lightness, contour lines and printed numbers each tell the value without colour.

/** The drawing's size and margins, in units of its own. The canvas has `PIXELS` pixels to each. */
const [FULL_WIDTH, FULL_HEIGHT, PIXELS] = [640, 512, 2];
const [LEFT, TOP, RIGHT, BOTTOM] = [58, 6, 14, 54];
const [WIDTH, HEIGHT] = [FULL_WIDTH - LEFT - RIGHT, FULL_HEIGHT - TOP - BOTTOM];
/** Red, green and blue, at even steps from a share of 0 to a share of 1. */
const RAMP = [[62, 16, 26], [158, 58, 40], [214, 150, 78], [236, 208, 142], [253, 248, 228]];
/** Below this share, white text reads better than black. */
const DARK = 0.345;
const INK = "#2a1d12";
/** The colour of a cell where no position can arise. */
const EMPTY = "#b9b6ad";
const LABEL_STEPS = [1, 2, 5, 10, 20, 25, 50, 100];

/** The colours of a cell and of its text, from dark at a share of 0 to light at 1. */
export function shade(share) {
  const place = Math.min(Math.max(share, 0), 0.9999) * (RAMP.length - 1);
  const [low, high] = RAMP.slice(Math.floor(place));
  const parts = low.map((part, channel) => Math.round(part + (high[channel] - part) * (place % 1)));
  return { fill: `rgb(${parts})`, ink: share < DARK ? "#fff" : "#000" };
}

/**
 * Draw a map, with a frame round the cell at `cursor`.
 *
 * `shares` is [row][column] from 0 to 1, or null for an empty cell, with the first row at the bottom. `label`
 * gives the text of a row and column. `axes` has a title and labels for the rows, and then for the columns.
 */
export function paint(canvas, { shares, label, axes }, cursor) {
  canvas.width = PIXELS * FULL_WIDTH;
  canvas.height = PIXELS * FULL_HEIGHT;
  const pen = canvas.getContext("2d");
  pen.scale(PIXELS, PIXELS);
  // The canvas shrinks on a phone, so its text must grow.
  const font = canvas.clientWidth < 480 ? 20 : 14;
  Object.assign(pen, { font: `${font}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });

  const layout = layOut(shares, font);
  forEachCell(shares, (share, row, column) => {
    pen.fillStyle = share === null ? EMPTY : shade(share).fill;
    // The half unit more hides the seams between cells.
    pen.fillRect(layout.x(column), layout.y(row), layout.width + 0.5, layout.height + 0.5);
  });
  drawContours(pen, layout, shares, (share) => Math.min(Math.floor(share * 10), 9), 0.5);
  drawContours(pen, layout, shares, (share) => share >= 0.5, 2);
  drawNumbers(pen, layout, shares, label);
  drawAxes(pen, layout, axes);
  drawCursor(pen, layout, cursor);
}

/** The row and column under a click. They may lie outside the map. */
export function cellAt(canvas, event, axes) {
  const scale = FULL_WIDTH / canvas.clientWidth;
  return [
    Math.floor(((TOP + HEIGHT - event.offsetY * scale) / HEIGHT) * axes[0].labels.length),
    Math.floor(((event.offsetX * scale - LEFT) / WIDTH) * axes[1].labels.length),
  ];
}

function forEachCell(shares, visit) {
  shares.forEach((line, row) => line.forEach((share, column) => visit(share, row, column)));
}

/** A cell's size, the left of each column, the top of each row, and those of them that have room for text. */
function layOut(shares, font) {
  const [rows, columns] = [shares.length, shares[0].length];
  const [width, height] = [WIDTH / columns, HEIGHT / rows];
  return {
    font,
    width,
    height,
    x: (column) => LEFT + column * width,
    y: (row) => TOP + HEIGHT - (row + 1) * height,
    labelledRows: spreadOut(rows, height, font * 1.6),
    labelledColumns: spreadOut(columns, width, font * 2.4),
  };
}

/** Of `count` places that are each `size` long, every so many, so that they are `needed` apart. */
function spreadOut(count, size, needed) {
  const step = LABEL_STEPS.find((each) => each * size >= needed) ?? count;
  return Array.from({ length: Math.floor(count / step) }, (_, place) => (place + 1) * step - 1);
}

/** A line between any two neighbours whose shares `band` tells apart. */
function drawContours(pen, { x, y, width, height }, shares, band, lineWidth) {
  const differ = (one, other) => one != null && other != null && band(one) !== band(other);
  pen.beginPath();
  forEachCell(shares, (share, row, column) => {
    if (differ(share, shares[row][column - 1])) pen.rect(x(column), y(row), 0, height);
    if (differ(share, shares[row - 1]?.[column])) pen.rect(x(column), y(row) + height, width, 0);
  });
  Object.assign(pen, { lineWidth, strokeStyle: INK });
  pen.stroke();
}

function drawNumbers(pen, { x, y, width, height, font, labelledRows, labelledColumns }, shares, label) {
  const fits = (middle, start, length, half) => middle - half >= start && middle + half <= start + length;
  for (const row of labelledRows) {
    for (const column of labelledColumns) {
      const [across, down] = [x(column) + width / 2, y(row) + height / 2];
      const isInside = fits(across, LEFT, WIDTH, font * 0.8) && fits(down, TOP, HEIGHT, font / 2);
      if (!isInside || shares[row][column] === null) continue;
      // An outline in the cell's own colour keeps the contours from crossing the number.
      const { fill, ink } = shade(shares[row][column]);
      Object.assign(pen, { fillStyle: ink, strokeStyle: fill, lineWidth: 4, lineJoin: "round" });
      pen.strokeText(label(row, column), across, down);
      pen.fillText(label(row, column), across, down);
    }
  }
}

function drawAxes(pen, { x, y, width, height, font, labelledRows, labelledColumns }, [rows, columns]) {
  pen.fillStyle = INK;
  for (const column of labelledColumns) pen.fillText(columns.labels[column], x(column) + width / 2, TOP + HEIGHT + 15);
  pen.fillText(columns.title, LEFT + WIDTH / 2, TOP + HEIGHT + 41, WIDTH);
  for (const row of labelledRows) pen.fillText(rows.labels[row], LEFT - 18, Math.max(y(row) + height / 2, font / 2));
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(rows.title, -TOP - HEIGHT / 2, 11, HEIGHT);
  pen.restore();
}

/** A dark frame on a white one shows on any shade. It is never too small to see. */
function drawCursor(pen, { x, y, width, height }, [row, column]) {
  const [across, down] = [Math.max(width, 10), Math.max(height, 10)];
  for (const [strokeStyle, lineWidth] of [["#fff", 6], ["#12305c", 3]]) {
    Object.assign(pen, { strokeStyle, lineWidth });
    pen.strokeRect(x(column) + (width - across) / 2, y(row) + (height - down) / 2, across, down);
  }
}
