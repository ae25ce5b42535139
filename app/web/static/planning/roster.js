// The roster's list, and the other ways into the editor: from a side, blank, or from a generated noble.

import { forget, reporting, request } from "../lib/api.js";
import { $, button, draw, el, kept, once, say } from "../lib/dom.js";
import { SIDES } from "../lib/words.js";
import { edit } from "./editor.js";
import { duelistOf, labelOf, onMatchup, ownSheetOf, pickedGame, playerAndRules, roster, rosterEntry, setRoster } from "./matchup.js";

const freshSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
const opened = (name) => request("POST", "/api/editor/open", { variant: pickedGame().variant, name });

/** Make the buttons work, and keep the list in step with the roster. */
export function prepareRoster() {
  const onClick = (id, problem, task) => $(id).addEventListener("click", once(() => reporting($(problem), task)));
  for (const side of SIDES) {
    onClick(`edit-${side}`, "matchup-problem", () => editSide(side));
    // The ways to make a character are below the foot of most screens.
    $(`add-${side}`).addEventListener("click", () => {
      $("characters").scrollIntoView({ block: "center" });
      $("pasted").focus({ preventScroll: true });
    });
  }
  onClick("new-character", "noble-problem", () => edit({ sheet: {} }));
  onClick("even-match", "noble-problem", evenMatch);
  $("generate").addEventListener("submit", (event) => {
    event.preventDefault();
    const asked = { variant: pickedGame().variant, level: $("level").value, seed: freshSeed() };
    reporting($("noble-problem"), async () => edit(await request("POST", "/api/editor/noble", asked)));
  });
  $("level").addEventListener("input", () => forget($("noble-problem")));
  onMatchup(show);
  show();
}

async function editSide(side) {
  const origin = duelistOf(side);
  const start = rosterEntry(origin) ? await opened(origin) : { sheet: ownSheetOf(side), assumed: kept.get(`assumed ${origin}`) ?? {} };
  await edit(start, { origin });
}

async function evenMatch() {
  // A match for a duel that has since changed would not be even.
  const search = new AbortController();
  onMatchup(() => search.abort(), search.signal);
  $("even-match").disabled = true;
  try {
    const asked = { ...await playerAndRules(), seed: freshSeed() };
    const found = await request("POST", "/api/editor/even-match", asked, { signal: search.signal });
    if (!$("editor").open && !$("planning").hidden) await edit(found);
  } finally {
    search.abort();
    $("even-match").disabled = false;
  }
}

function show() {
  const { title, has_nobles: hasNobles } = pickedGame();
  $("generate").hidden = $("even-match").hidden = !hasNobles;
  say($("no-nobles"), hasNobles ? "" : `${title} has no generated nobles.`);
  for (const id of ["noble-problem", "roster-problem"]) forget($(id));
  say($("paste-news"), "");
  draw($("roster-list"), roster(), () => roster().map(listed));
}

function listed(entry) {
  const label = labelOf(entry);
  const control = (verb, task) =>
    button(verb, () => reporting($("roster-problem"), task), { "aria-label": `${verb}: ${label}`, "data-keep": `${verb} ${entry.name}` });
  return el("li", {},
    el("h3", {}, label),
    entry.sheet && control("Edit", async () => edit(await opened(entry.name), { origin: entry.name })),
    entry.sheet && control("Copy", () => copy(entry)),
    !entry.is_bundled && control("Remove", () => remove(entry.name, label)),
    entry.problem && el("p", { class: "problem" }, entry.problem));
}

async function copy({ name }) {
  const draft = await opened(name);
  const taken = new Set(roster().map(({ sheet }) => sheet?.name));
  let number = 2;
  while (taken.has(`${draft.sheet.name} ${number}`)) number += 1;
  draft.sheet.name += ` ${number}`;
  await edit(draft);
}

async function remove(name, label) {
  if (!confirm(`Remove ${label} from the roster? This cannot be undone. Saved duels keep their own copy.`)) return;
  setRoster(await request("POST", "/api/editor/remove", { name }));
  // The button has gone with its row.
  $("roster").querySelector("summary").focus();
}
