// Cards and dice.

import { el, svg } from "../lib/dom.js";
import { SEPARATOR, capital } from "../lib/words.js";

/** The names that emblems.svg has a picture for. A move of any other name gets crossed swords. */
const DRAWN = new Set(["strike", "parry", "advance", "thrust", "evade", "feint", "grapple", "deflect"]);
/** Other names that one of those pictures suits. */
const DRAWN_AS = new Map([["attack", "strike"], ["defend", "deflect"], ["maneuver", "advance"]]);
/** For each face of a d6, its pips on a grid of three by three, numbered row by row. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const emblem = (name) =>
  svg("svg", { class: "emblem", viewBox: "0 0 48 48", "aria-hidden": "true" },
    svg("use", { href: `/static/emblems.svg#${DRAWN.has(name) ? name : DRAWN_AS.get(name) ?? "swords"}` }));

/** A move's card, with any nodes in `notes` under its name. */
export const card = (name, ...notes) => el("span", { class: "card" }, emblem(name), el("b", {}, capital(name)), notes);

/** A card for each move of a choice. */
export const cards = (choice) => el("span", { class: "cards" }, choice.split(SEPARATOR).map((name) => card(name)));

/** A card that lies face down for each of a game's slots. */
export const faceDown = (slots) =>
  el("span", { class: "cards" }, slots.map(() => el("span", { class: "card back", role: "img", "aria-label": "A card, face down" }, emblem())));

/** One side's dice. `sides` tells how many sides each has. */
export const dice = (faces, sides) =>
  faces.length > 0 && el("span", { class: "dice" }, faces.map((face, place) => die(face, sides[place])));

/** The same for a whole round. Where several rolls have several dice, each roll has a line of its own. */
export function rolls(faces, sides, handfuls) {
  if (handfuls.length === 1 || handfuls.every((count) => count === 1)) return dice(faces, sides);
  const [facesLeft, sidesLeft] = [[...faces], [...sides]];
  return el("div", { class: "handfuls" }, handfuls.map((count) => dice(facesLeft.splice(0, count), sidesLeft.splice(0, count))));
}

/** A d6 has pips. Any other die shows its number, on a d20's triangles or on a plain shape with its size. */
function die(face, sides) {
  const named = { viewBox: "0 0 40 40", role: "img", "aria-label": `d${sides}: ${face}` };
  if (sides === 6) {
    return svg("svg", { class: "die", ...named },
      svg("rect", { x: 1, y: 1, width: 38, height: 38, rx: 8 }),
      PIPS[face - 1].map((pip) => svg("circle", { cx: 10.5 + 9.5 * (pip % 3), cy: 10.5 + 9.5 * Math.floor(pip / 3), r: 3.6 })));
  }
  const marking = sides === 20
    ? svg("path", { class: "edges", d: "M20 6 34 29H6ZM20 0v6l17.5 4L34 29l3.5 1M20 6 2.5 10 6 29l-3.5 1M6 29l14 11 14-11" })
    : svg("text", { class: "size", x: 20, y: 13 }, `d${sides}`);
  return svg("svg", { class: "die numbered", ...named },
    svg("path", { d: "M20 0 37.5 10v20L20 40 2.5 30V10Z" }),
    marking,
    svg("text", { x: 20, y: 26.5 }, String(face)));
}
