// The opponent, the odds and the start of a duel.

import { forget, freshKey, latest, reporting, request } from "../lib/api.js";
import { $, bar, draw, el, fill, kept, offer, say } from "../lib/dom.js";
import { matchup, onMatchup, pickedGame, sheetOf, usePreset } from "./matchup.js";
import { offerPreparing, resetPreparing } from "./preparing.js";
import { SIDES, capital, percent, spaced } from "../lib/words.js";

const form = $("setup");
const field = form.elements;
const MENUS = ["opponent", "style", "skill"];
const TICKS = ["typed-a", "typed-b", "rival"];
let choices;
/** Which of `TICKS` the user has ticked. One that a game has no use for is shown empty, but is remembered. */
let ticks;

const noble = () => ({ style: field.style.value, skill: Number(field.skill.value) });

const refreshOdds = latest(async (signal) => {
  const isFresh = await reporting($("odds-problem"), async () => {
    const { duel } = await matchup();
    showOdds(await request("POST", "/api/odds", { ...duel, ...noble() }, { signal }));
  });
  if (signal.aborted) return;
  if (!isFresh) {
    fill($("odds"));
    showNoMindGame(null);
  }
  $("odds").ariaBusy = "false";
});

/** Fill the form from the answer of /api/choices, and from what this tab had before a reload. */
export function prepareSetUp(given) {
  choices = given;
  const styles = choices.styles.filter(({ problem }) => !problem);
  const earlier = { opponent: "noble", style: choices.style, skill: choices.skill, ...kept.get("opponent") };
  offer(field.style, styles.map(({ name }) => [name, spaced(name)]), earlier.style);
  offerNetworks(earlier.opponent);
  say($("unread-models"), choices.model_problems.join(" "));
  field.skill.value = earlier.skill;
  ticks = kept.get("ticks") ?? {};
  for (const name of TICKS) field[name].checked = Boolean(ticks[name]);
  offerPreparing(choices.players, noble, (skill) => {
    field.skill.value = skill;
    changed();
  });
  form.addEventListener("input", ({ target }) => {
    if (MENUS.includes(target.name)) changed();
    if (!TICKS.includes(target.name)) return;
    ticks[target.name] = target.checked;
    kept.set("ticks", ticks);
    forget($("start-problem"));
  });
  form.addEventListener("submit", start);
}

/** Keep the odds in step with both forms, until `signal` aborts. */
export function openSetUp(signal) {
  onMatchup(changed, signal);
  signal.addEventListener("abort", refreshOdds.stop);
  signal.addEventListener("abort", resetPreparing);
  changed();
}

/** What stands for a network in the menu of opponents. */
const keyOf = ({ opponent, model }) => (model === null ? opponent : `${opponent}/${model}`);

/** The listing of the network that is picked, if one is. */
const pickedNetwork = () => pickedGame().networks.find((each) => keyOf(each) === field.opponent.value);

/** Offer the networks of the picked game, and pick the opponent `wanted`, or a noble if it cannot play that game. */
function offerNetworks(wanted) {
  const { title, networks } = pickedGame();
  draw($("networks"), networks, () => networks.map((each) => el("option", { value: keyOf(each) }, each.label)));
  $("networks").hidden = networks.length === 0;
  field.opponent.value = wanted;
  if (!field.opponent.value) field.opponent.value = "noble";
  say($("no-network"), networks.length ? "" : `${title} has no bundled network.`);
}

function changed() {
  offerNetworks(field.opponent.value);
  const opponent = field.opponent.value;
  const { style, skill } = noble();
  const [rank] = Object.entries(choices.skills).findLast(([, least]) => least <= skill);
  $("dial").hidden = !(opponent === "noble" || pickedNetwork()?.has_dial);
  $("rival").hidden = opponent !== "noble";
  $("preparing").hidden = opponent !== "noble";
  $("alone").hidden = opponent === "person";
  say($("style-about"), choices.styles.find(({ name }) => name === style).description);
  say($("skill-shown"), `${skill}, ${rank}`);
  field.skill.ariaValueText = `${skill}, ${rank}`;
  kept.set("opponent", { opponent, style, skill });
  for (const id of ["start-problem", "odds-problem"]) forget($(id));
  resetPreparing();
  $("odds").ariaBusy = "true";
  refreshOdds();
}

/** A game without dice says so, and nobody can be set to roll them. */
function offerRealDice(hasDice) {
  for (const name of SIDES.map((side) => `typed-${side}`)) {
    Object.assign(field[name], { disabled: !hasDice, checked: hasDice && Boolean(ticks[name]) });
  }
  say($("no-dice"), hasDice ? "" : `${pickedGame().title} has no dice.`);
}

/** A duel without a mind game says so, and offers the preset that would give it one. */
function showNoMindGame(notice) {
  draw($("no-mind-game"), notice, () => {
    if (!notice) return [];
    const { text, preset, changes } = notice;
    const use = () => {
      usePreset(preset, changes);
      // The button is about to go, so the focus moves to the menu that it has set.
      $("preset").focus();
    };
    return [
      el("p", { class: "tell" }, text),
      preset && el("p", {}, el("button", { type: "button", onclick: use }, `Use the ${spaced(preset)} rules`)),
    ];
  });
}

function showOdds(odds) {
  showNoMindGame(odds.no_mind_game);
  offerRealDice(odds.has_dice);
  const name = sheetOf("a").name;
  const perfect = el("p", { class: "quiet" }, `If both play safe, which is perfect play, ${name} scores ${percent(odds.value, 1)}, with ${odds.scoring}.`);
  if (field.opponent.value !== "noble") return fill($("odds"), perfect);
  return fill($("odds"),
    el("h3", {}, `How often ${name} wins`),
    Object.entries(odds.wins).map(([kind, chance]) =>
      el("div", { class: "odds-line" },
        el("span", {}, `${capital(choices.players[kind])} player`), bar(chance), el("b", {}, percent(chance)),
        el("small", { class: "quiet" }, `${capital(odds.assumed[kind])}.`))),
    el("p", { class: "quiet" },
      "These are ways of playing, and not ranks. Acting on tells can win more than playing safe while the noble keeps to them, ",
      "and less against a skilled one, who seldom does."),
    perfect,
    odds.length && el("p", { class: "quiet" }, `A casual player's duel lasts about ${odds.length.toFixed(1)} ${odds.rounds}.`),
    odds.remark && el("p", { class: "tell" }, odds.remark));
}

async function start(event) {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  const { opponent, model } = pickedNetwork() ?? { opponent: field.opponent.value };
  const typed = SIDES.filter((side) => field[`typed-${side}`].matches(":checked:enabled"));
  const alone = event.submitter === $("alone");
  const asked = { ...noble(), opponent, model, typed, alone, rival: opponent === "noble" && field.rival.checked, stakes: field.stakes.value, key: freshKey() };
  await reporting($("start-problem"), async () => {
    const { duel } = await matchup();
    const view = await request("POST", "/api/duels", { ...duel, ...asked });
    if (alone) location.assign(new URL(view.links.a).pathname);
    else location.hash = `duel/${view.number}`;
  });
  form.ariaBusy = "false";
}
