// The editor of one character. Its fields are the picked game's, as the server describes them.
//
// The draft is the truth: each keystroke goes into it, and it is checked again before it is used or saved.
// It also holds the keys of other games, which no field shows.

import { Refusal, latest, reporting, request } from "../lib/api.js";
import { $, bullets, el, fill, kept, once, say } from "../lib/dom.js";
import { pickedGame, rosterEntry, seat, setRoster } from "./matchup.js";

const dialog = $("editor");
const ROLES = { a: "the player's character", b: "the opponent" };
/** What is being edited: a draft from the server, with the rest of what `edit` sets. */
let draft = null;

const idOf = ({ key, part }) => ["field", key, part].filter(Boolean).join("-");
const describe = (signal) => request("POST", "/api/editor/form", { variant: draft.variant, sheet: draft.sheet }, { signal });
const check = latest((signal) => reporting($("editor-problem"), async () => show(await describe(signal))), 250);

/** Make the editor's buttons work. */
export function prepareEditor() {
  for (const side of Object.keys(ROLES)) $(`use-${side}`).addEventListener("click", once(() => act((sheet) => use(side, sheet))));
  $("save-character").addEventListener("click", once(() => act(save)));
  $("close-editor").addEventListener("click", leave);
  dialog.addEventListener("cancel", leave);
  dialog.addEventListener("close", check.stop);
}

/**
 * Open the editor on a draft. `origin` is what stands for the character in the menus of duelists, if it is
 * there already, and `onKept` is called once it is used or saved.
 */
export async function edit(start, { origin = null, onKept = () => {} } = {}) {
  const { variant, title } = pickedGame();
  const form = await request("POST", "/api/editor/form", { variant, sheet: start.sheet });
  const blank = { assumed: {}, missing: {}, unused: [], about: "" };
  draft = { ...blank, ...structuredClone(start), variant, origin, onKept, touched: new Set(), isChanged: false };
  // A blank form is not scolded for being blank.
  draft.showsAll = Boolean(start.sheet.name);
  const bundled = rosterEntry(origin)?.is_bundled && "This character is bundled, and stays as it is. Saving makes one of your own.";
  say($("editor-title"), `A character for ${title.replace(/^The /, "the ")}`);
  say($("editor-about"), bundled || draft.about);
  fill($("editor-unused"), draft.unused.length > 0 && [el("b", {}, "In the text, but not used"), bullets(draft.unused)]);
  fill($("editor-fields"));
  say($("editor-news"), "");
  say($("editor-problem"), "");
  show(form);
  if (!dialog.open) dialog.showModal();
  // On a phone, a field with the focus would raise the keyboard over a form that is only to be looked at.
  (draft.showsAll ? $("editor-title") : $("field-name")).focus();
}

function leave(event) {
  event.preventDefault();
  if (!draft.isChanged || confirm("Close, and lose what you have typed?")) dialog.close();
}

/** Show what is wrong or assumed at each field. A control is made once, so nothing typed is overwritten. */
function show({ fields, problem }) {
  for (const control of dialog.querySelectorAll("[aria-invalid]")) showProblem(control.id, "");
  for (const field of fields) {
    const id = idOf(field);
    if (!$(id)) addControl(field);
    $(id).placeholder = field.default;
    const isShown = draft.showsAll || draft.touched.has(id);
    showProblem(id, [draft.missing[field.key], isShown && field.problem].filter(Boolean).join(" "));
    showAssumed(field.key);
  }
  say($("editor-problem"), problem);
}

function showProblem(id, problem) {
  say($(`${id}-problem`), problem);
  $(id).ariaInvalid = problem ? "true" : null;
}

function showAssumed(key) {
  const note = Object.hasOwn(draft.assumed, key) && `Assumed: ${draft.assumed[key]}`;
  say($(`assumed-${key}`), note || "");
  $(`assumed-${key}`).parentNode.classList.toggle("assumed", Boolean(note));
}

function addControl(field) {
  const { key, part, group, label, hint, options } = field;
  const id = idOf(field);
  const attributes = {
    id,
    "aria-describedby": `${id}-problem assumed-${key} ${id}-hint`,
    oninput: ({ target }) => record(field, target.value),
  };
  const choices = Object.entries(options).map(([value, text]) => el("option", { value }, text));
  const control = choices.length > 0
    ? el("select", attributes, choices)
    : el("input", { ...attributes, type: "text", inputmode: field.is_count && "numeric", autocomplete: "off", spellcheck: "false" });
  control.value = field.value || (choices.length > 0 ? field.default : "");
  const note = () => el("p", { id: `assumed-${key}`, class: "note" });
  const problem = el("p", { id: `${id}-problem`, class: "problem", role: "alert" });
  const box = el("div", { class: (key === "name" || field.is_list) && "wide" }, el("label", { for: id }, label), control);
  if (!part) {
    box.append(problem, note(), el("p", { id: `${id}-hint`, class: "quiet" }, hint));
    $("editor-fields").append(box);
    return;
  }
  if (!$(`parts-${key}`)) {
    $("editor-fields").append(el("fieldset", { class: "wide" }, el("legend", {}, group), el("div", { id: `parts-${key}`, class: "parts" }), note()));
  }
  // A part's box is too narrow for a sentence, so its problem stands under the row.
  $(`parts-${key}`).append(box);
  $(`assumed-${key}`).before(problem);
}

function record(field, text) {
  const { key, part } = field;
  draft.sheet[key] = part ? { ...draft.sheet[key], [part]: text } : text;
  draft.touched.add(idOf(field));
  draft.isChanged = true;
  delete draft.assumed[key];
  delete draft.missing[key];
  showAssumed(key);
  say($("editor-news"), "");
  check();
}

/** Check the draft as it is now, and give its sheet to `action` if nothing is wrong. */
async function act(action) {
  if (dialog.ariaBusy === "true") return;
  dialog.ariaBusy = "true";
  check.stop();
  draft.showsAll = true;
  say($("editor-news"), "");
  try {
    await reporting($("editor-problem"), async () => {
      const form = await describe();
      show(form);
      if (form.sheet) await action(form.sheet);
      else dialog.querySelector("[aria-invalid]")?.focus();
    });
  } finally {
    dialog.ariaBusy = null;
  }
}

function use(side, sheet) {
  const key = seat(side, sheet, draft.origin);
  kept.set(`assumed ${key}`, draft.assumed);
  draft.onKept();
  dialog.close();
  const caveat = rosterEntry(key) ? "" : " This is not saved to the roster.";
  say($("paste-news"), `${sheet.name} is now ${ROLES[side]}.${caveat}`);
}

async function save(sheet, replace = false) {
  const { variant, assumed, origin } = draft;
  let saved;
  try {
    saved = await request("POST", "/api/editor/save", { variant, sheet, assumed, replace, was: rosterEntry(origin)?.name });
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 409)) throw error;
    if (confirm(`${error.message} Replace that one, in every game?`)) return save(sheet, true);
    showProblem("field-name", `${error.message} Type another name to keep both.`);
    return $("field-name").focus();
  }
  setRoster(saved.roster, origin, saved.name);
  if (rosterEntry(origin)?.is_bundled && origin !== saved.name) say($("editor-about"), "");
  Object.assign(draft, { origin: saved.name, isChanged: false });
  draft.onKept();
  return say($("editor-news"), `${sheet.name} is saved in the roster.`);
}
