// A duel looked back on.

import { button, el, paragraphs, table } from "../lib/dom.js";
import { narrowing } from "../lib/narrowing.js";
import { SEPARATOR } from "../lib/words.js";

/** The review that the server gives for a duel. Its file is named after `label`, such as the duel's number. */
export const reviewOf = ({ verdict, header, rows, legend, notes, markdown }, label) => [
  paragraphs(verdict),
  narrowing(table("Each round's choices and what came of them", header, rows.map((row) => readable(row, header[0])))),
  paragraphs([legend, ...notes], { class: "quiet" }),
  button("Download as Markdown", () => download(`duel-${label}.md`, markdown), { "data-keep": "download" }),
];

/** A row is headed "Round 2" in place of "2", and its choices may break after each move. */
function readable([number, ...cells], round) {
  const breakable = (text) => text.split(SEPARATOR).map((move, place) => [place > 0 && [SEPARATOR, el("wbr")], move]);
  return [/^\d+$/.test(number) ? `${round}\u00a0${number}` : number, ...cells.map((text) => text && breakable(text))];
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/markdown" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
