// A player's page. The token in its address is the seat.

import { reporting } from "./api.js";
import { showNeeds } from "./asking.js";
import { showBoard } from "./board.js";
import { chanceChart } from "./chart.js";
import { $, draw, el, say } from "./dom.js";
import { liveDuel } from "./following.js";
import { cards } from "./pieces.js";
import { SIDES } from "./words.js";

const duel = liveDuel(`/api/seats/${location.pathname.split("/")[2]}`, show);
let told = null;

function show(view) {
  $("duel").hidden = false;
  showBoard(view);
  showNeeds(duel);
  const awaited = view.needs.length ? [] : view.waiting_for.map((side) => view.duelists[SIDES.indexOf(side)].name);
  say($("waiting"), awaited.length ? `Waiting for ${awaited.join(" and ")}…` : "");
  draw($("chosen"), view.chosen, () => view.chosen && [el("span", { class: "owner" }, "You chose"), cards(view.chosen)]);
  $("odds-shown").hidden = !view.chances;
  draw($("chances"), view.chances, () => view.chances && chanceChart(view));
  // On a phone the reveal is above the hand, and would go by unseen.
  const rounds = view.story.filter((passage) => passage.choices.length).length;
  if (told !== null && rounds > told) $("duelists").scrollIntoView();
  told = rounds;
}

// One who plays alone came from the game master's screen, and may go back for the review.
const number = location.hash.match(/^#alone=(\d+)$/)?.[1];
if (number) {
  $("back").href = `/#duel/${number}`;
  $("back").hidden = false;
}

await reporting($("problem"), duel.follow);
$("duel").hidden = true;
