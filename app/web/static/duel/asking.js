// The forms that answer a duel's needs. A form lasts as long as its need, so no update disturbs it.

import { forget, reporting } from "../lib/api.js";
import { $, button, draw, el, kept, once, say } from "../lib/dom.js";
import { SEPARATOR, SIDES, listed } from "../lib/words.js";
import { hands } from "./hands.js";

/** Give each need of a live duel its form, and remove the forms of those that have been met. */
export function showNeeds(duel) {
  const { view } = duel;
  const holder = $("needs");
  const hadFocus = holder.contains(document.activeElement) || document.activeElement === $("round");
  // A ruling can change what is barred while a need lasts, and its cards must then be dealt again.
  const barred = (need) => Object.keys(view.duelists[SIDES.indexOf(need.side)].barred);
  const keys = view.needs.map((need) => `${location.pathname}${view.number ?? ""} ${need.topic} ${need.dice} ${barred(need)}`);
  for (const form of [...holder.children]) {
    if (!keys.includes(form.dataset.key)) {
      // A need that an undo has put off will come back, and what was entered for it comes back too.
      if (!view.notice) kept.set(form.dataset.key, null);
      form.remove();
    } else if (form.dataset.refusedAt !== String(view.version)) {
      forget(form.querySelector(".problem"));
    }
  }
  view.needs.forEach((need, place) => {
    if (holder.children[place]?.dataset.key !== keys[place]) {
      holder.insertBefore(formFor(duel, need, keys[place]), holder.children[place] ?? null);
    }
  });
  showCorrections(duel);
  if (hadFocus && !holder.contains(document.activeElement)) {
    // The focus must not go to a card, which the next press of Enter would then seem to choose.
    (holder.querySelector("input[type=text], h3") ?? $("round")).focus({ preventScroll: true });
  }
}

/** A button for each typed roll that this seat may take back. */
function showCorrections(duel) {
  const { corrections } = duel.view;
  draw($("corrections"), [corrections, duel.view.number], () => {
    const problem = el("p", { class: "problem", role: "alert" });
    const correct = (turn) => reporting(problem, () => duel.send("answers", { turn, text: "correct" }));
    return corrections.length > 0 &&
      [el("div", { class: "row" }, corrections.map(({ turn, label }) => button(label, () => correct(turn)))), problem];
  });
}

/**
 * Each kind of need has a function that gives the parts of its form:
 * `nodes` to show, `answers()` to read them, the `separator` that joins the answers, the message for when one
 * is `missing`, and perhaps `update()`, to be called after every input.
 */
const PARTS = { choice: choiceParts, guess: guessParts, dice: diceParts };

/** What has been entered is kept under `key`, so that a reload loses nothing. */
function formFor(duel, need, key) {
  const problem = el("p", { class: "problem", role: "alert" });
  const form = el("form", { class: "need", "data-key": key, novalidate: true, "aria-labelledby": `ask-${need.side}` });
  const send = async (text) => {
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    // The form outlasts an undo, which gives its need another turn.
    const { turn } = duel.view.needs.find(({ topic }) => topic === need.topic) ?? need;
    await reporting(problem, () => duel.send("answers", { turn, text }));
    form.dataset.refusedAt = duel.view.version;
    form.ariaBusy = "false";
  };
  const parts = PARTS[need.kind](duel.view, need, send);
  // A question may end with a list of the choices, for the terminal. Here the cards show them.
  const question = need.kind === "choice" ? need.question.replace(/ \([^(]*\)$/, "") : need.question;
  form.append(el("h3", { id: `ask-${need.side}`, tabindex: -1 }, question), ...parts.nodes, problem);

  for (const [name, value] of Object.entries(kept.get(key) ?? {})) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  parts.update?.();
  form.addEventListener("input", () => {
    say(problem, "");
    parts.update?.();
    kept.set(key, Object.fromEntries(new FormData(form)));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const answers = parts.answers();
    if (answers.every(Boolean)) send(answers.join(parts.separator));
    else say(problem, parts.missing);
  });
  return form;
}

const submitButton = (label) => el("button", { class: "chief", onclick: once(() => {}) }, label);

function choiceParts({ slots, choices, duelists, words }, need) {
  const { barred } = duelists[SIDES.indexOf(need.side)];
  const { nodes, update, picks } = hands(slots, { choices, barred, beats: words.beats });
  return {
    nodes: [...nodes, submitButton(words.commit)],
    answers: picks,
    separator: SEPARATOR,
    missing: `Choose your ${listed(slots.map(({ title }) => title.toLowerCase()))}.`,
    update,
  };
}

function guessParts({ moves, words }) {
  const choices = moves.map(({ name }) => name);
  const { nodes, update, picks } = hands([{ title: "Guess", moves }], { choices, barred: {}, beats: words.beats });
  const about = `Name one move. You are told truly whether it is their ${words.opening}, and then you choose.`;
  return {
    nodes: [el("p", { class: "quiet" }, about), ...nodes, submitButton("Ask")],
    answers: picks,
    separator: "",
    missing: "Choose a move to ask about.",
    update,
  };
}

function successParts(need, send) {
  const box = el("input", { type: "text", name: "successes", inputmode: "numeric", autocomplete: "off", maxlength: 3 });
  return {
    nodes: [
      el("div", { class: "row faces" }, el("label", {}, `Dice that show ${need.least_success} or more`, box)),
      rollButtons(send),
    ],
    answers: () => [box.value.trim()],
    separator: "",
    missing: `Type the number of successes, from 0 to ${need.dice.length}.`,
  };
}

const rollButtons = (send) =>
  el("div", { class: "row" }, submitButton("Enter the roll"), button("Roll for me", () => send("roll")));

function diceParts(_view, need, send) {
  if (need.least_success !== null) return successParts(need, send);
  const isOne = need.dice.length === 1;
  // A phone's number pad has no space, so each die has a box of its own.
  const boxes = need.dice.map((_, place) =>
    el("input", { type: "text", name: `die${place}`, inputmode: "numeric", autocomplete: "off", maxlength: 4 }));
  const labelled = need.dice.map((sides, place) =>
    el("label", {}, isOne ? `d${sides}` : `Die ${place + 1} (d${sides})`, boxes[place]));
  return {
    nodes: [
      el("p", { class: "quiet" }, `Type what ${isOne ? "the die" : "each die"} shows, with no modifier.`),
      el("div", { class: "row faces" }, labelled),
      rollButtons(send),
    ],
    answers: () => boxes.map((box) => box.value.trim()),
    separator: " ",
    missing: `Type what ${isOne ? "the die" : "each die"} showed, with no modifier.`,
  };
}
