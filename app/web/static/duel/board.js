// What both screens show of a duel: the duelists, the round in play, the reveal and the story so far.

import { $, bar, draw, el, paragraphs, say, table } from "../lib/dom.js";
import { narrowing } from "../lib/narrowing.js";
import { cuesAndRevealed, cuesOf } from "./cues.js";
import { cards, dice, rolls } from "./pieces.js";
import { SIDES, figuresLine } from "../lib/words.js";

/** Bring the board up to date with a seat's view. */
export function showBoard(view) {
  document.title = `${view.duelists.map((each) => each.name).join(" against ")} · Touché`;
  say($("heading"), view.heading);
  draw($("duelists"), [view.duelists, view.winner, view.seat], () => [duelist(view, 0), duelist(view, 1)]);
  say($("round"), view.winner ? view.closing.at(-1) : roundName(view.title));
  // A sentence tells how the sides stand where no gauge does, and between exchanges, when a phone's is out of view.
  const isMidRound = view.result.length > 0 && !view.winner;
  say($("tally"), view.duelists[0].gauge && !isMidRound ? "" : view.tally);
  const last = view.story.at(-1);
  const challenge = view.story.some(isRound) || haveBothChosen(view) ? [] : view.opening;
  draw($("so-far"), [view.faces, view.lines, view.result, view.typed, view.notice, challenge, view.heading], () => [
    paragraphs(challenge, { class: "narration" }),
    view.notice && el("p", { class: "ruling" }, view.notice),
    view.notice === last?.title && narration(last),
    view.faces.length > 0 && pair(view, (side) => dice(view.faces[side], view.dice[side])),
    result(view),
    view.result.length > 0 ? el("div", { class: "arithmetic" }, paragraphs(view.lines)) : paragraphs(view.lines),
    paragraphs(view.typed, { class: "typed" }),
  ]);
  draw($("cues"), [view.cues, view.revealed], () => cuesAndRevealed(view));
  showStory(view);
  showRules(view);
  announce(view);
}

/** Whether a passage of the story tells a round, and not a ruling. */
export const isRound = (passage) => passage.choices.length > 0;

/** Whether the round's choices are revealed, and it waits only for real dice. */
export const haveBothChosen = (view) => view.duelists.every(({ ready }) => ready);

/** A round's title is its name and number, and then a colon and how the sides stand. */
const roundName = (title) => title.split(":")[0];

function duelist(view, side) {
  const { name, gauge, figures, details, marks, ready } = view.duelists[side];
  const badges = [view.seat === SIDES[side] && "You", view.winner === SIDES[side] && "Winner", ...marks, ready && "✓ Chosen"];
  return el("section", { class: `panel duelist ${SIDES[side]}`, "aria-label": name },
    el("h2", {}, name),
    gauge && [
      el("p", { class: "life" }, el("b", {}, gauge.count), ` of ${gauge.most} ${gauge.words}`),
      bar(gauge.count / gauge.most),
    ],
    figures.length > 0 && el("p", { class: "quiet" }, figuresLine(figures)),
    details && el("p", { class: "quiet details" }, details),
    el("p", { class: "marks" }, badges.map((badge) => badge && el("span", {}, badge))));
}

/** A's `content` and B's side by side, each under the duelist's name. */
const pair = (view, content) =>
  el("div", { class: "pair" }, view.duelists.map(({ name }, side) => el("div", {}, el("span", { class: "owner" }, name), content(side))));

/** The server indents a line by two spaces a level. */
const indented = (line) => el("p", { class: `level-${line.search(/\S/) / 2}` }, line.trim());

/** What came of a passage, or of a view's round so far, in plain words. */
const result = (told) => paragraphs(told.result, { class: "result" });

/** A round's rolls and sums, folded under `title`. */
const workings = ({ before, rolls }, title, open = false) =>
  el("details", { open, "data-keep": title },
    el("summary", {}, title), el("div", { class: "arithmetic" }, [...before, ...rolls].map(indented)));

const narration = (passage) => paragraphs(passage.narration, { class: "narration" });

function showStory(view) {
  const last = view.story.findLastIndex(isRound);
  $("reveal").hidden = last < 0;
  draw($("reveal"), [view.story[last], view.heading], () => last >= 0 && reveal(view, view.story[last]));
  const earlier = view.story.filter((_, place) => place !== last).reverse();
  $("earlier").hidden = earlier.length === 0;
  draw($("story"), earlier, () => earlier.map((passage) =>
    isRound(passage)
      ? el("li", {}, workings(passage, passage.title), cuesOf(passage), result(passage), narration(passage))
      : el("li", { class: "ruling" }, passage.title)));
}

function reveal(view, passage) {
  // Where no dice lie under the cards, only the arithmetic tells a player what happened, so it comes first.
  const hasDice = passage.faces.flat().length > 0;
  const arithmetic = workings(passage, "The arithmetic", view.seat === "gm" || !hasDice);
  return [
    el("h2", {}, `${roundName(passage.title)} revealed`),
    cuesOf(passage),
    pair(view, (side) => [cards(passage.choices[side]), rolls(passage.faces[side], passage.dice[side], passage.handfuls[side])]),
    result(passage),
    hasDice ? [narration(passage), arithmetic] : [arithmetic, narration(passage)],
  ];
}

function showRules({ move_table: moves, move_notes: notes, rule_summary: summary }) {
  draw($("moves"), [moves, notes], () => [paragraphs(notes), narrowing(table("The moves", moves.header, moves.rows))]);
  draw($("rule-summary"), summary, () => summary.map(({ heading, text }) => el("p", {}, el("b", {}, `${heading}. `), text)));
}

/** One region speaks for the whole board, so that a screen reader is not read every change. */
function announce(view) {
  const last = view.story.at(-1);
  const told = last ? [...(isRound(last) ? last.result : [last.title]), ...last.narration] : view.opening;
  const lines = [...told, !told.includes(view.notice) && view.notice, view.title, ...view.lines, ...view.typed,
    ...view.cues, ...view.revealed, ...view.needs.map((need) => need.question), ...view.closing];
  const region = $("news");
  const old = new Map([...region.children].map((node) => [node.textContent, node]));
  for (const [text, node] of old) if (!lines.includes(text)) node.remove();
  region.append(...paragraphs(lines.filter((line) => line && !old.has(line))));
}
