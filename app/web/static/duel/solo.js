// What a player's page adds for one who has no game master to ask: the rules first, and the review at the end.

import { latest, reporting, request } from "../lib/api.js";
import { $, draw, el, kept, once, say } from "../lib/dom.js";
import { reviewOf } from "./review.js";
import { SIDES } from "../lib/words.js";

/** Prepare the page for the seat at `path`. The result brings it up to date with a view. */
export function soloPage(path) {
  const refreshReview = latest((signal) => reporting($("review-problem"), async () => {
    const review = await request("GET", `${path}/review`, null, { signal });
    draw($("review-body"), review, () => reviewOf(review, "review"));
  }), 0);
  $("rematch").addEventListener("click", once(() => reporting($("rematch-problem"), async () => {
    location.assign((await request("POST", `${path}/rematch`)).page);
  })));

  return (view) => {
    const isOver = view.alone && view.winner !== null;
    $("back").hidden = !view.alone;
    $("ending").hidden = $("review").hidden = !isOver;
    say($("final-tally"), isOver && view.duelists[0].gauge ? view.tally : "");
    if (isOver) refreshReview();
    showPrimer(view);
  };
}

/**
 * Until the first round is played, the rules stand above the cards. They are folded where a game master can
 * teach, and once this tab has played by them.
 */
function showPrimer({ alone, story, seat, duelists, words, variant, rule_summary: rules }) {
  $("primer").hidden = story.length > 0;
  if (story.length > 0) return kept.set(`played ${variant}`, true);
  const [me, foe] = (seat === SIDES[0] ? duelists : duelists.toReversed()).map(({ name }) => name);
  draw($("primer"), [alone, me, foe, rules], () =>
    el("details", { open: alone && !kept.get(`played ${variant}`), "data-keep": "primer" },
      el("summary", {}, el("h2", {}, "How to play")),
      el("p", {}, `You are ${me}, against ${foe}. Pick from the cards below, and press “${words.commit}”. Neither of you sees the other's choice until both are made.`),
      el("p", {}, "The page works out the result, so you can start at once. The notes on the cards help you choose, and ", el("a", { href: "#moves" }, "the table of moves"), " has the rest."),
      alone && el("p", {}, `Watch what ${foe} does just before you choose. A gesture that comes back may give a habit away.`),
      rules.map(({ heading, text }) => el("p", {}, el("b", {}, `${heading}. `), text))));
}
