// The game, the duelists and the rules: one form, which set-up and Explore share.

import { $, el, fill, kept, offer, say } from "./dom.js";
import { RULES } from "./rules.js";
import { SIDES, abilities, spaced, statistics } from "./words.js";

const form = $("matchup");
const state = { variant: "duelist", a: "captain", b: "baron", preset: "as-written", rules: {}, pasted: {}, ...kept.get("matchup") };
const changes = new EventTarget();
let choices;

export const onMatchup = (listener, signal) => changes.addEventListener("change", listener, { signal });

export const sheetOf = (side) => state.pasted[state[side]] ?? choices.roster.find(({ name }) => name === state[side]).sheet;

/** As the API takes it. */
export function matchup() {
  const [a, b] = SIDES.map((side) => state.pasted[state[side]] ?? state[side]);
  const rules = Object.fromEntries(Object.entries(state.rules).filter(([key]) => applies(key)));
  return { variant: state.variant, a, b, preset: state.preset, rules };
}

export function seat(side, sheet) {
  // No name in the roster has a slash.
  state[side] = `pasted/${side}`;
  state.pasted[state[side]] = sheet;
  showDuelists();
  changed();
}

export function enrol(name, sheet) {
  if (choices.roster.some((each) => each.name === name)) return;
  choices.roster.push({ name, sheet });
  showDuelists();
}

export function prepareMatchup(given) {
  choices = given;
  state.preset = offer($("preset"), Object.keys(choices.presets).map((name) => [name, spaced(name)]), state.preset).value;
  form.elements.variant.value = state.variant;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", ({ target: { name, value, dataset } }) => {
    if (dataset.rule) setRule(dataset.rule, value.trim());
    else state[name] = value;
    if (name === "variant" || name === "preset") {
      state.rules = {};
      showRules();
    }
    changed();
  });
  showDuelists();
  showRules();
  changed();
}

const presetRules = () => choices.presets[state.preset][state.variant];
const ruleValue = (key) => state.rules[key] ?? presetRules()[key];
const applies = (key) => [undefined, ruleValue("end")].includes(RULES[state.variant][key].needs);

function setRule(key, value) {
  if (value === "" || value === presetRules()[key]) delete state.rules[key];
  else state.rules[key] = value;
  // Without damage, nobody would ever run out of hit points.
  if (key === "end" && value === "hp" && ["none", "coup"].includes(ruleValue("damage"))) setRule("damage", "effort");
}

function showDuelists() {
  const roster = choices.roster.filter(({ sheet }) => sheet);
  const isTwin = (sheet) => roster.filter((other) => other.sheet.name === sheet.name).length > 1;
  const pairs = [
    ...roster.map(({ name, sheet }) => [name, isTwin(sheet) ? `${sheet.name} (${name})` : sheet.name]),
    ...Object.entries(state.pasted).map(([key, sheet]) => [key, `${sheet.name} (pasted)`]),
  ];
  for (const side of SIDES) state[side] = offer(form.elements[side], pairs, state[side]).value;
  const unread = [...choices.roster, ...choices.styles].filter(({ problem }) => problem);
  say($("unread"), unread.map(({ problem }) => problem).join(" "));
}

function showRules() {
  fill($("rules"), Object.entries(RULES[state.variant]).map(([key, { label, values, range }]) => {
    const named = { "data-rule": key, id: `rule-${key}` };
    const control = values
      ? offer(el("select", named), Object.entries(values))
      : el("input", { ...named, type: range ? "number" : "text", ...range });
    return el("div", {}, el("label", { for: named.id }, label), control);
  }));
}

function changed() {
  for (const control of $("rules").querySelectorAll("[data-rule]")) {
    control.value = ruleValue(control.dataset.rule);
    control.parentNode.hidden = !applies(control.dataset.rule);
  }
  const count = Object.keys(matchup().rules).length;
  say($("rules-changed"), count ? ` (${count} changed)` : "");
  for (const side of SIDES) {
    const sheet = sheetOf(side);
    fill($(`sheet-${side}`), `${sheet.hp} hp · ${statistics(sheet, state.variant)}`,
      state.variant === "duelist" && el("span", { class: "abilities" }, abilities(sheet)));
  }
  kept.set("matchup", state);
  changes.dispatchEvent(new Event("change"));
}
