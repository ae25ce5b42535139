// The saved duels.

import { reporting, request } from "../lib/api.js";
import { $, button, el, fill } from "../lib/dom.js";
import { capital } from "../lib/words.js";
import { titleOf } from "./matchup.js";

/** List the saved duels, the newest first. */
export async function openSaved(signal) {
  const duels = await request("GET", "/api/duels", null, { signal });
  fill($("saved-list"), duels.reverse().map((duel) => entry(duel, signal)));
  $("none-saved").hidden = duels.length > 0;
}

function entry({ number, started, variant, names, score, result, solo_page: soloPage }, signal) {
  const title = `${number}. ${names.join(" against ") || "A duel"}`;
  const when = started && new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const remove = () => confirm(`Delete duel ${title}? This cannot be undone.`) && reporting($("problem"), async () => {
    await request("DELETE", `/api/duels/${number}`);
    await openSaved(signal);
    $("title").focus();
  });
  const verb = score === null ? "Resume" : "Look back";
  // The game master's screen would show one who plays alone what the noble has chosen.
  return el("li", {},
    el("div", {}, el("h3", {}, title), el("p", { class: "quiet" }, [capital(result), titleOf(variant), when].filter(Boolean).join(" · "))),
    variant && el("a", { class: "button", href: soloPage ?? `#duel/${number}`, "aria-label": `${verb}: ${title}` }, verb),
    button("Delete", remove, { "aria-label": `Delete: ${title}` }));
}
