// The heat map. Lightness, contour lines and printed numbers each tell the value without colour.

const SIZE = 640;
const [LEFT, TOP, RIGHT, BOTTOM] = [58, 6, 14, 54];
const [WIDTH, HEIGHT] = [SIZE - LEFT - RIGHT, SIZE * 0.8 - TOP - BOTTOM];
const RAMP = [[62, 16, 26], [158, 58, 40], [214, 150, 78], [236, 208, 142], [253, 248, 228]];
const INK = "#2a1d12";

/** From dark at 0 to light at 1. */
export function shade(share) {
  const place = Math.min(Math.max(share, 0), 0.9999) * (RAMP.length - 1);
  const [low, high] = RAMP.slice(Math.floor(place));
  const parts = low.map((part, channel) => Math.round(part + (high[channel] - part) * (place % 1)));
  return { fill: `rgb(${parts})`, ink: share < 0.345 ? "#fff" : "#000" };
}

/**
 * `shares` is [row][column] from 0 to 1, with the first row at the bottom. `label` gives a cell's text, and
 * each of `axes` has a title and a name for each place.
 */
export function paint(canvas, { shares, label, axes }, [row, column]) {
  const [rows, columns] = [shares.length, shares[0].length];
  const [w, h] = [WIDTH / columns, HEIGHT / rows];
  const x = (c) => LEFT + c * w;
  const y = (r) => TOP + HEIGHT - (r + 1) * h;
  canvas.width = 2 * SIZE;
  canvas.height = 2 * SIZE * 0.8;
  const pen = canvas.getContext("2d");
  pen.scale(2, 2);
  shares.forEach((line, r) => line.forEach((share, c) => {
    pen.fillStyle = shade(share).fill;
    pen.fillRect(x(c), y(r), w + 0.5, h + 0.5);
  }));

  const contour = (band, width) => {
    pen.beginPath();
    shares.forEach((line, r) => line.forEach((share, c) => {
      if (c && band(share) !== band(line[c - 1])) pen.rect(x(c), y(r), 0, h);
      if (r && band(share) !== band(shares[r - 1][c])) pen.rect(x(c), y(r) + h, w, 0);
    }));
    Object.assign(pen, { lineWidth: width, strokeStyle: INK });
    pen.stroke();
  };
  contour((share) => Math.min(Math.floor(share * 10), 9), 0.5);
  contour((share) => share >= 0.5, 2);

  // The canvas shrinks on a phone, so its text must grow.
  const font = canvas.clientWidth < 480 ? 20 : 14;
  Object.assign(pen, { font: `${font}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  const spread = (count, room, needed) => {
    const step = [1, 2, 5, 10, 20, 25, 50, 100].find((each) => each * room >= needed) ?? count;
    return Array.from({ length: Math.floor(count / step) }, (_, place) => (place + 1) * step - 1);
  };
  const [someRows, someColumns] = [spread(rows, h, font * 1.6), spread(columns, w, font * 2.4)];
  const fits = (middle, start, length, half) => middle - half >= start && middle + half <= start + length;
  for (const r of someRows) {
    for (const c of someColumns) {
      const [across, down] = [x(c) + w / 2, y(r) + h / 2];
      if (!fits(across, LEFT, WIDTH, font * 0.8) || !fits(down, TOP, HEIGHT, font / 2)) continue;
      const { fill, ink } = shade(shares[r][c]);
      Object.assign(pen, { fillStyle: ink, strokeStyle: fill, lineWidth: 4, lineJoin: "round" });
      pen.strokeText(label(r, c), across, down);
      pen.fillText(label(r, c), across, down);
    }
  }
  pen.fillStyle = INK;
  for (const c of someColumns) pen.fillText(axes[1].names[c], x(c) + w / 2, TOP + HEIGHT + 15);
  pen.fillText(axes[1].title, LEFT + WIDTH / 2, TOP + HEIGHT + 41, WIDTH);
  for (const r of someRows) pen.fillText(axes[0].names[r], LEFT - 18, Math.max(y(r) + h / 2, font / 2));
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(axes[0].title, -TOP - HEIGHT / 2, 11, HEIGHT);
  pen.restore();

  const [across, down] = [Math.max(w, 10), Math.max(h, 10)];
  for (const [strokeStyle, lineWidth] of [["#fff", 6], ["#12305c", 3]]) {
    Object.assign(pen, { strokeStyle, lineWidth });
    pen.strokeRect(x(column) + (w - across) / 2, y(row) + (h - down) / 2, across, down);
  }
}

/** The row and column under a click; they may lie outside the map. */
export function cellAt(canvas, event, rows, columns) {
  const scale = SIZE / canvas.clientWidth;
  return [
    Math.floor(((TOP + HEIGHT - event.offsetY * scale) / HEIGHT) * rows),
    Math.floor(((event.offsetX * scale - LEFT) / WIDTH) * columns),
  ];
}
