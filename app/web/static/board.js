// What both screens show of a duel: the duelists, the round in play, the reveal and the story so far.

import { $, bar, draw, el, paragraphs, say, table } from "./dom.js";
import { cardBack, cards, dice } from "./pieces.js";
import { SIDES, abilities, capital, statistics, titled } from "./words.js";

export function showBoard(view) {
  document.title = `${view.duelists.map((each) => each.name).join(" against ")} · Touché`;
  say($("heading"), view.heading);
  draw($("duelists"), [view.duelists, view.guesser, view.winner, view.seat, view.unit, view.variant], () =>
    [duelist(view, 0), duelist(view, 1)]);
  say($("round"), view.winner ? view.closing.at(-1) : view.title.split(":")[0]);
  const ruling = view.story.at(-1)?.choices.length === 0 && view.story.at(-1).title;
  draw($("so-far"), [view.faces, view.lines, ruling, view.heading], () => [
    ruling && el("p", { class: "ruling" }, ruling),
    view.faces.length > 0 && pair(view, (side) => dice(view.faces[side], view.variant)),
    paragraphs(view.lines),
  ]);
  showStory(view);
  draw($("counters"), view.moves, () => counters(view));
  announce(view);
}

function duelist(view, side) {
  const { name, sheet, spent, ready } = view.duelists[side];
  const marks = [
    view.seat === SIDES[side] && "You",
    view.winner === SIDES[side] && "Winner",
    view.guesser === SIDES[side] && "Holds the guess",
    ready && "✓ Chosen",
    spent.length > 0 && `Spent: ${spent.map(titled).join(", ")}`,
  ];
  return el("section", { class: `panel duelist ${SIDES[side]}`, "aria-label": name },
    el("h2", {}, name),
    view.unit === "bouts" ? boutsWon(view.duelists[1 - side]) : life(view.duelists[side], view.unit),
    el("p", { class: "quiet" }, statistics(sheet, view.variant)),
    view.variant === "duelist" && el("p", { class: "quiet abilities" }, abilities(sheet)),
    el("p", { class: "marks" }, marks.map((mark) => mark && el("span", {}, mark))));
}

/** In a Flurry of bouts, `hp` counts the bouts that a side may still lose. */
function boutsWon(foe) {
  const won = foe.full - foe.hp;
  return [el("p", { class: "life" }, el("b", {}, won), ` of ${foe.full} ${foe.full > 1 ? "bouts" : "bout"} won`), bar(won / foe.full)];
}

function life({ hp, full, out_at: outAt }, unit) {
  const words = ` of ${full} ${unit === "hp" ? "hp" : "touches left"}${outAt ? `, yields at ${outAt}` : ""}`;
  return [el("p", { class: "life" }, el("b", {}, hp), words), bar(hp / full)];
}

const pair = (view, content) =>
  el("div", { class: "pair" }, view.duelists.map(({ name }, side) => el("div", {}, el("span", { class: "owner" }, name), content(side))));

/** The server indents a line by two spaces a level. */
const indented = (line) => el("p", { class: `level-${line.search(/\S/) / 2}` }, line.trim());

const workings = ({ before, rolls }, title, open = false) =>
  el("details", { open, "data-keep": title },
    el("summary", {}, title), el("div", { class: "arithmetic" }, [...before, ...rolls].map(indented)));

const narration = (passage) =>
  passage.narration.map((line, place) => el("p", { class: place ? "tell" : "narration" }, line));

function showStory(view) {
  const last = view.story.findLastIndex((passage) => passage.choices.length);
  $("reveal").hidden = last < 0;
  draw($("reveal"), [view.story[last], view.heading], () => last >= 0 && reveal(view, view.story[last]));
  const earlier = view.story.filter((_, place) => place !== last).reverse();
  $("earlier").hidden = earlier.length === 0;
  draw($("story"), earlier, () => earlier.map((passage) =>
    passage.choices.length
      ? el("li", {}, workings(passage, passage.title), narration(passage))
      : el("li", { class: "ruling" }, passage.title)));
}

const reveal = (view, passage) => [
  el("h2", {}, `${passage.title.split(":")[0]} revealed`),
  pair(view, (side) => [cards(passage.choices[side]), dice(passage.faces[side], view.variant)]),
  narration(passage),
  workings(passage, "The arithmetic", view.seat === "gm"),
];

function counters({ moves, variant }) {
  const names = (list) => list.map(capital).join(", ") || "nothing";
  const beaters = (move) => moves.filter((other) => other.beats.includes(move.name)).map((other) => other.name);
  const header = variant === "flurry" ? ["Card", "Beats", "Beaten by", "Hits"] : ["Move", "Counters", "Countered by", "Check"];
  return table("Which move counters which", header,
    moves.map((move) => [capital(move.name), names(move.beats), names(beaters(move)), move.about]));
}

/** One region speaks for the whole board, so that a screen reader is not read every change. */
function announce(view) {
  const last = view.story.at(-1);
  const told = last ? (last.narration.length ? last.narration : [last.title]) : [];
  const lines = [...told, view.title, ...view.lines, ...view.needs.map((need) => need.question), ...view.closing];
  const region = $("news");
  const old = new Map([...region.children].map((node) => [node.textContent, node]));
  for (const [text, node] of old) if (!lines.includes(text)) node.remove();
  region.append(...paragraphs(lines.filter((line) => line && !old.has(line))));
}

export const faceDown = (view) => el("span", { class: "cards" }, cardBack(), view.variant === "duelist" && cardBack());
