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

function entry(duel, signal) {
  const { number, started, variant, names, result } = duel;
  const title = `${number}. ${names.join(" against ") || "A duel"}`;
  const when = started && new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const remove = () => confirm(`Delete duel ${title}? This cannot be undone.`) && reporting($("problem"), async () => {
    await request("DELETE", `/api/duels/${number}`);
    await openSaved(signal);
    $("title").focus();
  });
  return el("li", {},
    el("div", {}, el("h3", {}, title), el("p", { class: "quiet" }, [capital(result), titleOf(variant), when].filter(Boolean).join(" · "))),
    el("div", { class: "row" }, variant && waysIn(duel, title), button("Delete", remove, { "aria-label": `Delete: ${title}` })));
}

/** The game master's screen shows what the noble has chosen, so a duel that may be a solo player's asks first. */
function waysIn({ number, score, solo_page: soloPage, may_play_alone: mayPlayAlone }, title) {
  const verb = score === null ? "Resume" : "Look back";
  const link = (label, href) => el("a", { class: "button", href, "aria-label": `${label}: ${title}` }, label);
  if (soloPage) return link(verb, soloPage);
  if (!mayPlayAlone) return link(verb, `#duel/${number}`);
  const playAlone = () => reporting($("problem"), async () => {
    location.assign((await request("POST", `/api/duels/${number}/alone`)).page);
  });
  return [
    button(`${verb} alone`, playAlone, { "aria-label": `${verb} alone: ${title}` }),
    link(`${verb} as game master`, `#duel/${number}`),
  ];
}
