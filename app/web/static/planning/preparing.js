// Preparing a noble before any duel: the skill that gives the player a wanted chance, and the printable card.

import { forget, reporting, request } from "../lib/api.js";
import { $, fill, offer, once, paragraphs } from "../lib/dom.js";
import { capital } from "../lib/words.js";
import { matchup } from "./matchup.js";

/** It stops the requests that were made for the forms as they were. */
let asking = new AbortController();

/** Drop what was found or is being worked out, since the forms have changed. */
export function resetPreparing() {
  asking.abort();
  asking = new AbortController();
  fill($("found-skill"));
  forget($("preparing-problem"));
}

/** Make the controls work. `noble` gives the form's style and skill, and `setSkill` moves its slider. */
export function offerPreparing(players, noble, setSkill) {
  const ask = (path, more, use) => reporting($("preparing-problem"), async () => {
    const { signal } = asking;
    const { duel } = await matchup();
    use(await request("POST", path, { ...duel, ...noble(), ...more }, { signal }));
  });
  offer($("wanted-of"), Object.entries(players).map(([kind, name]) => [kind, capital(name)]));
  for (const id of ["wanted", "wanted-of"]) $(id).addEventListener("input", resetPreparing);

  $("wanting").addEventListener("submit", (event) => {
    event.preventDefault();
    resetPreparing();
    ask("/api/skill", { player_wins: Number($("wanted").value), player: $("wanted-of").value }, (found) => {
      setSkill(found.skill);
      const nearest = found.reached ? [] : [`The skill is now ${found.skill}, which comes nearest.`];
      fill($("found-skill"), paragraphs([...found.lines, ...nearest], { class: "tell" }));
    });
  });
  $("print-first").addEventListener("click", once(() => ask("/api/cards", { die: $("paper-die").value }, ({ path }) => {
    // After a long solve a browser may refuse a new tab.
    if (!window.open(path)) location.assign(path);
  })));
}
