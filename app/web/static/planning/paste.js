// Characters from a pasted text or a file. One goes straight to the editor, and several are listed.

import { Refusal, forget, reporting, request } from "../lib/api.js";
import { $, button, el, fill, say } from "../lib/dom.js";
import { edit } from "./editor.js";
import { onMatchup, pickedGame } from "./matchup.js";

/** In base64, a file of this size just fits in a request. */
const MOST_KB = 190;

/** Make pasting, choosing a file and dropping one work. */
export function preparePaste() {
  const readText = () => read(() => ({ text: $("pasted").value }));
  $("paste").addEventListener("submit", (event) => {
    event.preventDefault();
    readText();
  });
  $("pasted").addEventListener("input", ({ inputType }) => (inputType === "insertFromPaste" ? readText() : clear()));
  $("choose-file").addEventListener("click", () => $("file").click());
  $("file").addEventListener("change", ({ target }) => {
    readFiles([...target.files]);
    // Otherwise the same file could not be chosen twice.
    target.value = "";
  });
  for (const kind of ["dragover", "drop"]) window.addEventListener(kind, dragged);

  // A text is read for one game.
  let { variant } = pickedGame();
  onMatchup(() => {
    if (variant !== pickedGame().variant) clear();
    ({ variant } = pickedGame());
  });
}

function clear() {
  fill($("found"));
  say($("paste-news"), "");
  forget($("paste-problem"));
}

function dragged(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  // Left to itself, the browser would leave the page to show the file.
  event.preventDefault();
  const isWelcome = !$("planning").hidden && !$("editor").open;
  if (event.type === "dragover") event.dataTransfer.dropEffect = isWelcome ? "copy" : "none";
  else if (isWelcome) readFiles([...event.dataTransfer.files]);
}

function readFiles(files) {
  if (files.length > 0) read(...files.map((file) => () => contentOf(file)));
}

async function contentOf(file) {
  if (file.size > MOST_KB * 1024) throw new Refusal(`${file.name} is over ${MOST_KB} KB, which is the limit. Give a part of it.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Refusal(`${file.name} cannot be opened. Give a file, and not a folder.`);
  });
  return { file: file.name, data: btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("")) };
}

/** Each of `sources` gives a text or a file, as the server takes it. */
async function read(...sources) {
  clear();
  const isRead = await reporting($("paste-problem"), async () => {
    const found = [];
    let wasPasted = false;
    for (const source of sources) {
      const content = await source();
      wasPasted = "text" in content;
      found.push(...await request("POST", "/api/editor/read", { variant: pickedGame().variant, ...content }));
    }
    // The box is emptied for the next character, who would otherwise be pasted after this one.
    const onKept = () => wasPasted && ($("pasted").value = "");
    if (found.length === 1 && !found[0].refusal) return edit(found[0], { onKept });
    fill($("found"), found.map((draft) => listed(draft, onKept)));
    return say($("paste-news"), found.every(({ refusal }) => refusal) ? "No character could be read." : `Found ${found.length}. Open one.`);
  });
  if (!isRead || !$("editor").open) $(isRead ? "found" : "paste-problem").scrollIntoView({ block: "nearest" });
}

function listed(draft, onKept) {
  const { name } = draft.sheet;
  const open = () => reporting($("paste-problem"), () => edit(draft, { onKept }));
  return el("li", {},
    el("h3", {}, name),
    draft.refusal ? el("p", { class: "problem" }, draft.refusal) : button("Open", open, { "aria-label": `Open: ${name}` }));
}
