// A side's life for one duel, in place of its sheet's. Which key that is, the server says for each game.

import { Refusal, request } from "../lib/api.js";
import { $, say } from "../lib/dom.js";
import { capital } from "../lib/words.js";

/**
 * A sheet with `text` for its `key`, as the editor's form checks it. `isLatest` says whether the answer is
 * still wanted on the page.
 */
export async function withLife(side, variant, sheet, key, text, isLatest) {
  const draft = { ...sheet, [key]: text };
  const { fields } = await request("POST", "/api/editor/form", { variant, sheet: draft });
  // What the sheet lacks is told beside it, and is no fault of this number.
  const wrong = fields.find((field) => field.problem && (field.key === key || field.value));
  if (isLatest()) showLifeProblem(side, wrong ? `${wrong.key === key ? "" : `${wrong.label}: `}${wrong.problem}` : "");
  if (wrong) throw new Refusal(`Correct the number for this duel under ${sheet.name}.`);
  return draft;
}

export function showLifeProblem(side, problem) {
  say($(`life-${side}-problem`), problem);
  $(`life-${side}`).ariaInvalid = problem ? "true" : null;
}

/** Show a side's box, or hide it if no sheet sets the `life`. */
export function showLife(side, life, sheet) {
  const box = $(`life-${side}`);
  box.parentNode.hidden = life === null;
  if (life === null) return;
  say(box.labels[0], `${capital(life.noun)} for this duel`);
  box.placeholder = sheet[life.key] ?? "";
}
