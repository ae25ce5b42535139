// The cards from which a choice is made: one hand for each of the game's slots.

import { el, say } from "../lib/dom.js";
import { SEPARATOR, capital, listed } from "../lib/words.js";
import { card } from "./pieces.js";

/** The only hand of a choice has large cards if it has no more than this. */
const FEW_CARDS = 4;

/**
 * The hands for a slot each.
 *
 * `choices` are the names of the moves that go together, and `barred` has the reason for each that may not be
 * made now. Call `update` after every pick: it closes the cards that the picks in earlier hands rule out.
 * `picks` gives each hand's card by its number from 1, or "" where none is picked.
 */
export function hands(slots, { choices, barred, beats }) {
  const options = choices.map((choice) => ({ moves: choice.split(SEPARATOR), reason: barred[choice] }));
  const all = slots.map((slot, place) => hand(slot, `slot${place}`, (move) => noteOn(move, slots, beats), slots.length === 1));

  function update() {
    let fitting = options;
    const earlier = [];
    all.forEach((each, place) => {
      const withMove = (name) => fitting.filter(({ moves }) => moves[place] === name);
      each.close((name) => whyClosed(withMove(name), earlier));
      const picked = each.pickedName();
      if (picked === undefined) return;
      fitting = withMove(picked);
      earlier.push(capital(picked));
    });
  }

  return { nodes: all.map(({ node }) => node), update, picks: () => all.map((each) => each.pickedNumber()) };
}

/** What a move beats. One that beats nothing, such as a way to sit, is chosen by what it loses to. */
function noteOn({ name, beats }, slots, beatsWord) {
  if (beats.length > 0) return `${beatsWord} ${beats.map(capital).join(", ")}`;
  const beaters = slots.flatMap(({ moves }) => moves).filter((other) => other.beats.includes(name));
  return beaters.length > 0 ? `loses to ${[...new Set(beaters.map((other) => capital(other.name)))].join(", ")}` : "";
}

/** Null if one of a card's `options` is legal. Otherwise a note for the card, and perhaps a whole sentence. */
function whyClosed(options, earlierPicks) {
  if (options.length === 0) return { note: earlierPicks.length > 0 ? `not with ${listed(earlierPicks)}` : "never played" };
  if (options.every(({ reason }) => reason)) return { note: "not now", sentence: options[0].reason };
  return null;
}

function hand({ title, moves }, name, noteOf, isAlone) {
  const cards = moves.map((move, place) => {
    // The value is a number, which the server reads whatever letters a designer's move is named with.
    const input = el("input", { type: "radio", name, value: place + 1 });
    const usualNote = noteOf(move);
    const note = el("small");
    const face = card(move.name, note, isAlone && move.about && el("small", {}, move.about));
    return { move, input, note, usualNote, label: el("label", {}, input, face) };
  });
  const reasons = el("p", { class: "quiet reasons", role: "status" });
  const grid = el("div", { class: isAlone && moves.length <= FEW_CARDS ? "hand large" : "hand small" }, cards.map(({ label }) => label));
  grid.style.setProperty("--cards", moves.length);
  grid.style.setProperty("--half", Math.ceil(moves.length / 2));
  const picked = () => cards.find(({ input }) => input.checked);

  /** `why` takes a move's name, and gives what `whyClosed` does. */
  function close(why) {
    const sentences = new Set();
    for (const { move, input, note, usualNote } of cards) {
      const closed = why(move.name);
      input.disabled = closed !== null;
      if (closed) input.checked = false;
      if (closed?.sentence) sentences.add(closed.sentence);
      say(note, closed?.note ?? usualNote);
    }
    say(reasons, [...sentences].join(" "));
  }

  return {
    node: el("fieldset", {}, el("legend", { class: isAlone ? "unseen" : null }, title), grid, reasons),
    close,
    pickedName: () => picked()?.move.name,
    pickedNumber: () => picked()?.input.value ?? "",
  };
}
