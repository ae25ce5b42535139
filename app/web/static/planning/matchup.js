// The game, the duelists and the rules: one form, which set-up and Explore share.
//
// After each change the server is asked to describe the form again, since only it knows what a rule's
// default is, which rules apply, and what a game reads of a sheet.

import { Refusal, freshKey, reporting, request } from "../lib/api.js";
import { $, draw, el, kept, offer, say } from "../lib/dom.js";
import { showLife, showLifeProblem, withLife } from "./life.js";
import { SIDES, figuresLine, spaced } from "../lib/words.js";
import { showRuleForm, showSingleRules } from "./rule-form.js";

const form = $("matchup");
const changes = new EventTarget();
/** The answer of /api/choices. */
let choices;
/** What the user has picked. `rules` is as it was typed, and `pasted` holds sheets that are not in the roster. */
let state;
/** A promise of the form as the API takes it, with what the server says of it. */
let answered;
/** A promise of what `matchup` gives. */
let described;
/** The [name, text] of each rule that is as the preset has it. */
let putBack = [];

/** Call `listener` after each change to the form, until `signal` aborts. */
export const onMatchup = (listener, signal) => changes.addEventListener("change", listener, { signal });

/** The entries of the roster, and the one of a name, if there is one. */
export const roster = () => choices.roster;
export const rosterEntry = (name) => choices.roster.find((each) => each.name === name);

/** What stands for the character of a side, "a" or "b": a name in the roster, or else a key. */
export const duelistOf = (side) => state[side];

/** The sheet of a side's character, without any life that is for this duel alone. */
export const ownSheetOf = (side) => unlisted()[state[side]] ?? rosterEntry(state[side]).sheet;

/** The sheet that a side has now. */
export const sheetOf = (side) => ({ ...ownSheetOf(side), ...(state.life[side] && { [state.lifeKey]: state.life[side] }) });

/** The listing of the game that is picked. */
export const pickedGame = () => choices.games.find(({ variant }) => variant === state.variant);

/** What stands in the form for the picked game's own duelist on a side: a name in the roster, or else a key. */
function ownDuelist(side) {
  const duelist = pickedGame().duelists[SIDES.indexOf(side)];
  return typeof duelist === "string" ? duelist : `own/${side}`;
}

/** The sheets that are not in the roster, by their keys: the picked game's own, and those that were pasted. */
function unlisted() {
  const own = SIDES.map((side, place) => [ownDuelist(side), pickedGame().duelists[place]]);
  return { ...Object.fromEntries(own.filter(([, sheet]) => typeof sheet !== "string")), ...state.pasted };
}

/** Pick a game. A side that had the last game's own duelist gets the new game's. */
function pickGame(variant) {
  const untouched = SIDES.filter((side) => state[side] === ownDuelist(side));
  state.rulesByGame = { ...state.rulesByGame, [state.variant]: state.rules };
  state.rules = state.rulesByGame[variant] ?? {};
  state.variant = variant;
  for (const side of untouched) state[side] = ownDuelist(side);
  showDuelists();
}

/** The title of a game, or undefined if this server has no such game. */
export const titleOf = (variant) => choices.games.find((game) => game.variant === variant)?.title;

/** A promise of `duel`, which is the form as the API takes it, and `life`, the key of a sheet that sets the life. */
export const matchup = () => described;

/** A promise of the form as the API takes it, for finding the player an opponent. */
export async function playerAndRules() {
  const { duel, sheets } = await answered;
  if (sheets[0].problem) throw new Refusal(sheets[0].problem);
  return { ...duel, b: null };
}

/** Give a side a sheet, and give what stands for it. `origin` stood for it before it was edited, if anything did. */
export function seat(side, sheet, origin) {
  const isSame = (other) => JSON.stringify(other) === JSON.stringify(sheet);
  const known = [...choices.roster.map(({ name, sheet }) => [name, sheet]), ...Object.entries(unlisted())];
  const twins = known.filter(([, other]) => isSame(other)).map(([key]) => key);
  let key = twins.includes(origin) ? origin : twins[0];
  if (!key) {
    // No name in the roster has a slash, so this key hides none. Each has its own, so none is lost.
    key = Object.hasOwn(state.pasted, origin) ? origin : `pasted/${freshKey()}`;
    state.pasted[key] = sheet;
  }
  state[side] = key;
  setLife(side, "");
  showDuelists();
  changed();
  return key;
}

/** Take the roster as it now is. A side that had `origin` gets the character that was saved as `name`. */
export function setRoster(entries, origin, name) {
  choices.roster = entries;
  delete state.pasted[origin];
  for (const side of SIDES) {
    if (state[side] === origin) state[side] = name;
    if (rosterEntry(state[side]) || unlisted()[state[side]]) continue;
    state[side] = ownDuelist(side);
    setLife(side, "");
  }
  showDuelists();
  changed();
}

/** What an entry of the roster is called. Characters of one name are told apart. */
export function labelOf({ name, sheet, is_bundled: isBundled }) {
  if (!sheet) return name;
  const namesakes = choices.roster.filter((other) => other.name !== name && other.sheet?.name === sheet.name);
  if (isBundled) return namesakes.length > 0 ? `${sheet.name} (bundled)` : sheet.name;
  return namesakes.some((other) => !other.is_bundled) ? `${sheet.name} (${name})` : sheet.name;
}

function setLife(side, text) {
  state.life[side] = $(`life-${side}`).value = text;
  showLifeProblem(side, "");
}

/** Give both sides their sheets' own life again, once the duel that had another has begun. */
export function forgetLife() {
  if (!SIDES.some((side) => state.life[side])) return;
  for (const side of SIDES) setLife(side, "");
  changed();
}

/** Pick a preset, whose rules are `changes`. The other single rules that the user has set are kept. */
export function usePreset(preset, changes) {
  state.preset = $("preset").value = preset;
  for (const name of Object.keys(changes)) delete state.rules[name];
  changed();
}

/** Fill the form from the answer of /api/choices, and from what this tab had before a reload. */
export function prepareMatchup(given) {
  choices = given;
  state = { ...choices.matchup, rules: {}, pasted: {}, life: {}, ...kept.get("matchup") };
  if (!pickedGame()) Object.assign(state, { ...choices.matchup, rules: {} });
  const presets = Object.keys(choices.presets).map((name) => [name, spaced(name)]);
  state.preset = offer($("preset"), presets, state.preset).value;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", ({ target }) => {
    for (const side of SIDES) if (target.name === side || target.name === "variant") setLife(side, "");
    if (target.dataset.life) setLife(target.dataset.life, target.value.trim());
    else record(target);
    changed();
  });
  for (const side of SIDES) setLife(side, state.life[side] ?? "");
  showGames();
  showDuelists();
  changed();
}

function record({ name, value, dataset: { rule } }) {
  if (name === "variant") pickGame(value);
  else if (!rule) state[name] = value;
  else if (value.trim()) state.rules[rule] = value.trim();
  else delete state.rules[rule];
  // A rule that was only put back as the last preset had it must not hold the new preset back.
  if (name === "preset") for (const [each, text] of putBack) if (state.rules[each] === text) delete state.rules[each];
  // The last game's rules go at once, so that none can be set for a game that lacks it.
  if (name === "variant") showRuleForm([]);
}

function showGames() {
  $("games").append(...choices.games.map(({ variant, title, about }) =>
    el("label", {},
      el("input", { type: "radio", name: "variant", value: variant, checked: variant === state.variant }),
      el("b", {}, title),
      el("small", {}, about))));
}

function showDuelists() {
  const pairs = [
    ...choices.roster.filter(({ sheet }) => sheet).map((entry) => [entry.name, labelOf(entry)]),
    ...Object.entries(unlisted()).map(([key, sheet]) => [key, `${sheet.name} (${key in state.pasted ? "not saved" : "default"})`]),
  ];
  for (const side of SIDES) state[side] = offer(form.elements[side], pairs, state[side]).value;
  const unread = [...choices.roster, ...choices.styles].filter(({ problem }) => problem);
  say($("unread"), [...choices.game_problems, ...unread.map(({ problem }) => problem)].join(" "));
}

function changed() {
  kept.set("matchup", state);
  const typed = { variant: state.variant, preset: state.preset, rules: { ...state.rules } };
  const isLatest = () => answered === asking;
  const duelists = SIDES.map((side) => (state.life[side]
    ? withLife(side, state.variant, ownSheetOf(side), state.lifeKey, state.life[side], isLatest)
    : unlisted()[state[side]] ?? state[side]));
  const asking = Promise.all(duelists).then(async ([a, b]) => {
    const description = await request("POST", "/api/matchup", { ...typed, a, b });
    if (isLatest()) showDescription(description);
    return { duel: { ...typed, a, b, rules: description.rules }, life: description.life, sheets: description.sheets };
  });
  answered = asking;
  described = asking.then(({ duel, life, sheets }) => {
    const unfit = sheets.find(({ problem }) => problem);
    if (unfit) throw new Refusal(unfit.problem);
    return { duel, life };
  });
  // Each refusal is shown in this form already, even if nothing else asks for the duel.
  described.catch(() => {});
  reporting($("matchup-problem"), () => asking);
  changes.dispatchEvent(new Event("change"));
}

function showDescription({ fields, rules, sheets, life }) {
  showRuleForm(fields);
  putBack = fields.filter(({ name, applies }) => applies && !(name in rules)).map(({ name, value }) => [name, value]);
  showSingleRules(fields, rules, () => {
    state.rules = {};
    $("preset").focus();
    changed();
  });
  $("house-rules").hidden = fields.length === 0;
  const count = Object.keys(rules).length;
  say($("rules-changed"), count ? ` (${count} changed)` : "");
  sheets.forEach((sheet, side) => {
    draw($(`sheet-${SIDES[side]}`), sheet, () => [
      sheet.problem ? el("span", { class: "unfit" }, sheet.problem) : figuresLine(sheet.figures),
      el("span", { class: "details" }, sheet.details),
    ]);
    showLife(SIDES[side], life, ownSheetOf(SIDES[side]));
  });
  if (life) state.lifeKey = life.key;
  else forgetLife();
}
