// A's expected score over the duel.

import { el, svg } from "../lib/dom.js";
import { percent } from "../lib/words.js";
import { isRound } from "./board.js";

/** The edges of the plot, within a drawing of 320 by 130. */
const [LEFT, RIGHT, TOP, BOTTOM] = [40, 310, 10, 110];

/** The chance now, and a line through a view's `chances`. */
export function chanceChart({ chances, duelists, story, words }) {
  // A short duel leaves room for its next rounds.
  const steps = Math.max(chances.length - 1, 4);
  const x = (place) => LEFT + ((RIGHT - LEFT) * place) / steps;
  const y = (chance) => BOTTOM - (BOTTOM - TOP) * chance;
  const line = chances.map((chance, place) => `${x(place)},${y(chance)}`).join(" ");
  let round = 0;
  const ticks = ["Start", ...story.map((passage) => (isRound(passage) ? String(++round) : "GM"))];
  const every = Math.ceil(steps / 8);
  const label = `The ${words.value} over time: ${chances.map((chance) => percent(chance)).join(", ")}`;
  return [
    el("p", { class: "life" }, el("b", {}, percent(chances.at(-1))), ` for ${duelists[0].name}`),
    svg("svg", { class: "chart", viewBox: "0 0 320 130", role: "img", "aria-label": label },
      [0, 0.5, 1].map((level) => [
        svg("path", { class: "rule", d: `M${LEFT} ${y(level)}H${RIGHT}` }),
        svg("text", { x: LEFT - 7, y: y(level) + 4, "text-anchor": "end" }, percent(level)),
      ]),
      svg("polygon", { points: `${LEFT},${y(0.5)} ${line} ${x(chances.length - 1)},${y(0.5)}` }),
      svg("polyline", { points: line }),
      chances.map((chance, place) => place % every === 0 && [
        svg("circle", { cx: x(place), cy: y(chance), r: 3 }),
        svg("text", { x: x(place), y: BOTTOM + 16, "text-anchor": "middle" }, ticks[place]),
      ])),
    el("p", { class: "quiet" }, `If both play perfectly from here, with ${words.scoring}.`),
  ];
}
