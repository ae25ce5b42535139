// The game, the duelists and the rules: one form, which set-up and Explore share.
//
// After each change the server is asked to describe the form again, since only it knows what a rule's
// default is, which rules apply, and what a game reads of a sheet.

import { reporting, request } from "../lib/api.js";
import { $, draw, el, kept, offer, say } from "../lib/dom.js";
import { SIDES, figuresLine, spaced } from "../lib/words.js";
import { showRuleForm, showSingleRules } from "./rule-form.js";

const form = $("matchup");
const changes = new EventTarget();
/** The answer of /api/choices. */
let choices;
/** What the user has picked. `rules` is as it was typed, and `pasted` holds sheets that are not in the roster. */
let state;
/** A promise of what `matchup` gives. */
let described;
/** The [name, text] of each rule that is as the preset has it. */
let putBack = [];

/** Call `listener` after each change to the form, until `signal` aborts. */
export const onMatchup = (listener, signal) => changes.addEventListener("change", listener, { signal });

/** The sheet that a side, "a" or "b", has now. */
export const sheetOf = (side) => unlisted()[state[side]] ?? choices.roster.find(({ name }) => name === state[side]).sheet;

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

/** Give a side a sheet that is not in the roster. */
export function seat(side, sheet) {
  // No name in the roster has a slash, so this key hides none.
  state[side] = `pasted/${side}`;
  state.pasted[state[side]] = sheet;
  showDuelists();
  changed();
}

/** Pick a preset, whose rules are `changes`. The other single rules that the user has set are kept. */
export function usePreset(preset, changes) {
  state.preset = $("preset").value = preset;
  for (const name of Object.keys(changes)) delete state.rules[name];
  changed();
}

/** Offer a sheet that has just been saved to the roster. */
export function enrol(name, sheet) {
  if (choices.roster.some((each) => each.name === name)) return;
  choices.roster.push({ name, sheet });
  showDuelists();
}

/** Fill the form from the answer of /api/choices, and from what this tab had before a reload. */
export function prepareMatchup(given) {
  choices = given;
  state = { ...choices.matchup, rules: {}, pasted: {}, ...kept.get("matchup") };
  if (!pickedGame()) Object.assign(state, { ...choices.matchup, rules: {} });
  const presets = Object.keys(choices.presets).map((name) => [name, spaced(name)]);
  state.preset = offer($("preset"), presets, state.preset).value;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", ({ target }) => {
    record(target);
    changed();
  });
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
  const roster = choices.roster.filter(({ sheet }) => sheet);
  const hasNamesake = (sheet) => roster.filter((other) => other.sheet.name === sheet.name).length > 1;
  const pairs = [
    ...roster.map(({ name, sheet }) => [name, hasNamesake(sheet) ? `${sheet.name} (${name})` : sheet.name]),
    ...Object.entries(unlisted()).map(([key, sheet]) => [key, `${sheet.name} (${key in state.pasted ? "pasted" : "default"})`]),
  ];
  for (const side of SIDES) state[side] = offer(form.elements[side], pairs, state[side]).value;
  const unread = [...choices.roster, ...choices.styles].filter(({ problem }) => problem);
  say($("unread"), [...choices.game_problems, ...unread.map(({ problem }) => problem)].join(" "));
}

function changed() {
  kept.set("matchup", state);
  const [a, b] = SIDES.map((side) => unlisted()[state[side]] ?? state[side]);
  const typed = { variant: state.variant, a, b, preset: state.preset, rules: { ...state.rules } };
  const asking = request("POST", "/api/matchup", typed).then((description) => {
    if (described === asking) showDescription(description);
    return { duel: { ...typed, rules: description.rules }, life: description.life };
  });
  described = asking;
  reporting($("matchup-problem"), () => asking);
  changes.dispatchEvent(new Event("change"));
}

function showDescription({ fields, rules, sheets }) {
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
      sheet.problem ?? figuresLine(sheet.figures),
      el("span", { class: "details" }, sheet.details),
    ]);
  });
}
