// One position of Explore: what each side should play, and the stage matrix.

import { bar, bullets, el, table } from "../lib/dom.js";
import { shade } from "./heatmap.js";
import { SEPARATOR, SIDES, percent, rounded, titled } from "../lib/words.js";

const inWords = (mix) => Object.entries(mix).map(([choice, chance]) => `${titled(choice)} ${percent(chance)}`).join(", ");

/** Both sides' mixes in an answer of /api/explore/cell, and the guesser's plans. */
export const mixes = (cell, names) => [
  el("div", { class: "two" }, cell.mixes.map((mix, side) =>
    el("div", {}, el("h3", {}, `${names[side]} plays`),
      Object.entries(mix).map(([choice, chance]) =>
        el("div", { class: "odds-line" }, el("span", {}, titled(choice)), bar(chance), el("b", {}, percent(chance))))))),
  cell.guess.length > 0 && [
    el("h3", {}, `${names[SIDES.indexOf(cell.guesser)]}'s guess`),
    bullets(cell.guess.map(({ move, chance, yes, no }) =>
      `Ask about ${titled(move)} ${percent(chance)} of the time. If yes: ${inWords(yes) || "anything"}. If no: ${inWords(no) || "anything"}.`)),
  ],
];

/** The stage matrix: with `isWhole` of every legal choice, and otherwise of those that are played. */
export function matrix({ choices, legal, matrix: payoffs, mixes: played }, names, isWhole) {
  const [rows, columns] = played.map((mix, side) => legal[side].filter((place) => isWhole || choices[place] in mix));
  // A space of no width lets a heading break between its moves.
  const name = (side, place) => titled(choices[place]).replaceAll(SEPARATOR, `${SEPARATOR}\u200b`) + (isWhole && choices[place] in played[side] ? " ★" : "");
  const entry = (value) => {
    const node = el("td", {}, rounded(100 * value, 1));
    const { fill, ink } = shade(value);
    Object.assign(node.style, { background: fill, color: ink });
    return node;
  };
  return [
    el("p", { class: "quiet" }, `${names[0]}'s score in percent, with ${names[0]}'s choices as rows and ${names[1]}'s as columns.`,
      isWhole && " A ★ marks a choice that is played."),
    table("The stage matrix", [names[0], ...columns.map((place) => name(1, place))],
      rows.map((row) => [name(0, row), ...columns.map((column) => entry(payoffs[row][column]))])),
  ];
}
