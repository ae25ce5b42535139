// Cards and dice.

import { el, svg } from "./dom.js";
import { capital } from "./words.js";

const DRAWN = new Set(["strike", "parry", "advance", "thrust", "evade", "feint", "grapple", "deflect"]);
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const emblem = (name) =>
  svg("svg", { class: "emblem", viewBox: "0 0 48 48", "aria-hidden": "true" },
    svg("use", { href: `/static/emblems.svg#${DRAWN.has(name) ? name : "swords"}` }));

export const card = (name, ...notes) =>
  el("span", { class: "card" }, emblem(name), el("b", {}, capital(name)), notes.map((note) => note && el("small", {}, note)));

export const cardBack = () => el("span", { class: "card back", role: "img", "aria-label": "A card, face down" }, emblem());

export const cards = (choice) => el("span", { class: "cards" }, choice.split("/").map((name) => card(name)));

export function die(face, sides) {
  const named = { viewBox: "0 0 40 40", role: "img", "aria-label": `d${sides}: ${face}` };
  if (sides === 6) {
    return svg("svg", { class: "die", ...named },
      svg("rect", { x: 1, y: 1, width: 38, height: 38, rx: 8 }),
      PIPS[face - 1].map((at) => svg("circle", { cx: 10.5 + 9.5 * (at % 3), cy: 10.5 + 9.5 * Math.floor(at / 3), r: 3.6 })));
  }
  return svg("svg", { class: "die d20", ...named },
    svg("path", { d: "M20 0 37.5 10v20L20 40 2.5 30V10Z" }),
    svg("path", { class: "edges", d: "M20 6 34 29H6ZM20 0v6l17.5 4L34 29l3.5 1M20 6 2.5 10 6 29l-3.5 1M6 29l14 11 14-11" }),
    svg("text", { x: 20, y: 26.5 }, String(face)));
}

export const dice = (faces, variant) =>
  el("span", { class: "dice" }, faces.map((face) => die(face, variant === "flurry" ? 6 : 20)));
