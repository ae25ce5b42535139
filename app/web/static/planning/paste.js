// Reading a pasted stat block, and choosing among its characters.

import { reporting, request } from "../lib/api.js";
import { $, bullets, button, el, fill, say } from "../lib/dom.js";
import { enrol, seat } from "./matchup.js";
import { figuresLine } from "../lib/words.js";

/** Make the form for pasted text work. */
export function preparePaste() {
  $("paste").addEventListener("submit", (event) => {
    event.preventDefault();
    fill($("found"));
    say($("paste-news"), "");
    reporting($("paste-problem"), async () => {
      const found = await request("POST", "/api/characters", { text: $("pasted").value });
      fill($("found"), found.map(character));
      if (found.length === 1 && found[0].sheet) take("b", found[0].sheet);
      else say($("paste-news"), found.some(({ sheet }) => sheet) ? `Found ${found.length}. Choose one.` : "No character could be read.");
    });
  });
}

function take(side, sheet) {
  seat(side, sheet);
  say($("paste-news"), `${sheet.name} is now the ${side === "a" ? "player's character" : "opponent"}.`);
}

function character({ name, sheet, figures, details, assumed, problem }) {
  if (!sheet) return el("li", {}, el("h3", {}, name), el("p", { class: "problem" }, problem));
  const save = () => reporting($("paste-problem"), async () => {
    const saved = await request("POST", "/api/roster", { sheet });
    enrol(saved.name, sheet);
    say($("paste-news"), `${name} is in the roster as ${saved.name}.`);
  });
  return el("li", {},
    el("h3", {}, name),
    el("p", { class: "quiet" }, figuresLine(figures), el("span", { class: "details" }, details)),
    assumed.length > 0 && el("div", { class: "quiet" }, el("b", {}, "Assumed"), bullets(assumed)),
    el("div", { class: "row", role: "group", "aria-label": name },
      button("As the opponent", () => take("b", sheet)),
      button("As the player", () => take("a", sheet)),
      button("Save to the roster", save)));
}
