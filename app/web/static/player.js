// A player's page. The token in its address is the seat.

import { reporting } from "./lib/api.js";
import { showNeeds } from "./duel/asking.js";
import { haveBothChosen, isRound, showBoard } from "./duel/board.js";
import { chanceChart } from "./duel/chart.js";
import { $, draw, el, say } from "./lib/dom.js";
import { liveDuel } from "./duel/following.js";
import { cards } from "./duel/pieces.js";
import { soloPage } from "./duel/solo.js";
import { SIDES } from "./lib/words.js";

const path = `/api/seats/${location.pathname.split("/")[2]}`;
const duel = liveDuel(path, show);
const showSolo = soloPage(path);
/** How many rounds the page has shown, or null before the first view. */
let roundsShown = null;
/** How many exchanges of this round it has shown as settled, or null until both sides have chosen. */
let exchangesShown = null;

function show(view) {
  // A phone follows the game master to a rematch. One who plays alone may be looking back, and has a button.
  if (view.rematch_page && !view.alone) return location.replace(view.rematch_page);
  $("duel").hidden = false;
  showBoard(view);
  showNeeds(duel);
  showSolo(view);
  const awaited = view.needs.length ? [] : view.waiting_for.map((side) => view.duelists[SIDES.indexOf(side)].name);
  say($("waiting"), awaited.length ? `Waiting for ${awaited.join(" and ")}…` : "");
  const chosen = !haveBothChosen(view) && view.chosen;
  draw($("chosen"), chosen, () => chosen && [el("span", { class: "owner" }, "You chose"), cards(chosen)]);
  // An undo or a ruling is also shown for a moment over the page, wherever that is scrolled to.
  draw($("notice"), [view.notice, view.version], () => view.notice && el("p", {}, view.notice));
  $("odds-shown").hidden = !view.chances;
  draw($("chances"), view.chances, () => view.chances && chanceChart(view));
  // On a phone the reveal is above the hand, and would go by unseen.
  const rounds = view.story.filter(isRound).length;
  if (roundsShown !== null && rounds > roundsShown) $("duelists").scrollIntoView();
  roundsShown = rounds;
  // With real dice the hand goes at the reveal, which would leave the question above the top of the screen.
  const exchanges = haveBothChosen(view) ? view.result.length : null;
  if (exchanges !== null && exchanges !== exchangesShown) $("round").scrollIntoView();
  exchangesShown = exchanges;
}

// Following ends only when the server refuses the link.
await reporting($("problem"), duel.follow);
$("duel").hidden = true;
