// The noble's cues, which everyone sees before choosing, and the tells, which are the game master's to reveal.

import { el, paragraphs } from "../lib/dom.js";

/** For the round in play: what the noble is doing, and whatever the player has been told about it. */
export const cuesAndRevealed = ({ cues, revealed }) => [
  paragraphs(cues, { class: "cue" }),
  revealed.map((tell) => el("p", { class: "revealed" }, el("b", {}, "Revealed: "), tell)),
];

/** A finished round's cues stand beside its choices, so that a player can learn what they mean. */
export const cuesOf = (passage) => paragraphs(passage.cues.map((cue) => `The cue: ${cue}`), { class: "quiet" });

/** The game master's list. Each button has its habit's number in `data-habit`. */
export const tellList = ({ habits, tells_hold: hold }) => habits.length > 0 && [
  el("h3", {}, "Cues and tells"),
  !hold && el("p", { class: "quiet" }, "At this skill the cues are only manner: acting on a tell gains nothing."),
  el("ul", { class: "tells" }, habits.map(({ habit, cue, meaning, applies, revealed }) =>
    el("li", {},
      el("span", {}, applies && el("b", {}, "Now: "), cue && el("i", {}, `${cue} `), meaning),
      revealed
        ? el("b", {}, "Revealed")
        : el("button", { type: "button", "data-habit": String(habit), "aria-label": `Reveal: ${meaning}` }, "Reveal")))),
];
