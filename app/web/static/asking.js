// The forms that answer a duel's needs. A form lasts as long as its need, so no update disturbs it.

import { reporting } from "./api.js";
import { $, button, el, kept, once, say } from "./dom.js";
import { card } from "./pieces.js";
import { SIDES, capital } from "./words.js";

export function showNeeds(duel) {
  const { view } = duel;
  const holder = $("needs");
  const hadFocus = holder.contains(document.activeElement) || document.activeElement === $("round");
  const keys = view.needs.map((need) => `${location.pathname}${view.number ?? ""} ${need.turn}`);
  for (const form of [...holder.children]) {
    if (!keys.includes(form.dataset.key)) {
      kept.set(form.dataset.key, null);
      form.remove();
    }
  }
  view.needs.forEach((need, place) => {
    if (holder.children[place]?.dataset.key !== keys[place]) {
      holder.insertBefore(formFor(duel, need, keys[place]), holder.children[place] ?? null);
    }
  });
  if (hadFocus && !holder.contains(document.activeElement)) {
    // Not a card, which the next press of Enter would then seem to choose.
    (holder.querySelector("input[type=text], h3") ?? $("round")).focus({ preventScroll: true });
  }
}

function formFor(duel, need, key) {
  const { view } = duel;
  const problem = el("p", { class: "problem", role: "alert" });
  const form = el("form", { class: "need", "data-key": key, novalidate: true, "aria-labelledby": `ask-${need.side}` });
  const send = async (text) => {
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    await reporting(problem, () => duel.send("answers", { turn: need.turn, text }));
    form.ariaBusy = "false";
  };
  const parts = need.kind === "dice" ? diceParts(need, send) : choiceParts(view, need);
  const question = need.kind === "choice" ? need.question.replace(/ \([^(]*\)$/, "") : need.question;
  form.append(el("h3", { id: `ask-${need.side}`, tabindex: -1 }, question), ...parts.nodes, problem);

  for (const [name, value] of Object.entries(kept.get(key) ?? {})) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  form.addEventListener("input", () => {
    say(problem, "");
    kept.set(key, Object.fromEntries(new FormData(form)));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const answers = parts.names.map((name) => form.elements[name].value.trim());
    if (answers.every(Boolean)) send(answers.join(parts.separator ?? "/"));
    else say(problem, parts.missing);
  });
  return form;
}

const submit = (label) => el("button", { class: "chief", onclick: once(() => {}) }, label);

function choiceParts(view, need) {
  const { spent } = view.duelists[SIDES.indexOf(need.side)];
  const verb = view.variant === "flurry" ? "beats" : "counters";
  const hand = (name, legend, isShown) => {
    const node = el("fieldset", { class: `hand ${view.variant === "flurry" ? "flurry" : "moves"}` },
      el("legend", { class: isShown ? null : "unseen" }, legend),
      view.moves.map((move, place) => {
        const isSpent = spent.includes(move.name);
        const beats = move.beats.length > 0 && `${verb} ${move.beats.map(capital).join(", ")}`;
        // By number, since a designer's move may have any name.
        return el("label", {},
          el("input", { type: "radio", name, value: place + 1, disabled: isSpent }),
          card(move.name, isSpent ? "spent" : beats, view.variant === "flurry" && move.about));
      }));
    node.style.setProperty("--cards", view.moves.length);
    node.style.setProperty("--half", Math.ceil(view.moves.length / 2));
    return node;
  };
  if (need.kind === "guess") {
    const about = el("p", { class: "quiet" }, "Name one move. You are told truly whether it is their first, and then you script.");
    return { names: ["first"], missing: "Choose a move to ask about.", nodes: [about, hand("first", "Guess"), submit("Ask")] };
  }
  if (view.variant === "flurry") {
    return { names: ["first"], missing: "Choose a card.", nodes: [hand("first", "Card"), submit("Play the card")] };
  }
  return {
    names: ["first", "second"],
    missing: "Choose a first move and a second.",
    nodes: [hand("first", "First move", true), hand("second", "Second move", true), submit("Seal the script")],
  };
}

function diceParts(need, send) {
  const isOne = need.dice.length === 1;
  // A phone's number pad has no space, so each die has a box of its own.
  const boxes = need.dice.map((sides, place) =>
    el("label", {}, isOne ? `d${sides}` : `Die ${place + 1} (d${sides})`,
      el("input", { type: "text", name: `die${place}`, inputmode: "numeric", autocomplete: "off", maxlength: 4 })));
  return {
    names: need.dice.map((_, place) => `die${place}`),
    separator: " ",
    missing: `Type what ${isOne ? "the die" : "each die"} showed, with no modifier.`,
    nodes: [el("div", { class: "row faces" }, boxes), el("div", { class: "row" }, submit("Enter the roll"), button("Roll for me", () => send("roll")))],
  };
}
