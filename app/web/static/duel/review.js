// A duel looked back on.

import { button, el, paragraphs, table } from "../lib/dom.js";
import { narrowing } from "../lib/narrowing.js";

/** The review that the server gives for the duel of this number. */
export const reviewOf = ({ verdict, header, rows, legend, notes, markdown }, number) => [
  paragraphs(verdict),
  narrowing(table("Each round's choices and what came of them", header, rows)),
  paragraphs([legend, ...notes], { class: "quiet" }),
  button("Download as Markdown", () => download(`duel-${number}.md`, markdown), { "data-keep": "download" }),
];

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/markdown" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
