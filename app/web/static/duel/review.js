// A duel looked back on.

import { button, el, paragraphs, table } from "../lib/dom.js";
import { narrowing } from "../lib/narrowing.js";

/** The review that the server gives for a duel. Its file is named after `label`, such as the duel's number. */
export const reviewOf = ({ verdict, header, rows, legend, notes, markdown }, label) => [
  paragraphs(verdict),
  narrowing(table("Each round's choices and what came of them", header, rows)),
  paragraphs([legend, ...notes], { class: "quiet" }),
  button("Download as Markdown", () => download(`duel-${label}.md`, markdown), { "data-keep": "download" }),
];

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/markdown" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
