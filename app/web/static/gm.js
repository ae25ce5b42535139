// The game master's page. The address's hash says what is shown, so that a reload keeps it.

import { reporting, request } from "./lib/api.js";
import { $, say } from "./lib/dom.js";
import { openExplore } from "./explore/explore.js";
import { prepareEditor } from "./planning/editor.js";
import { forgetLife, prepareMatchup } from "./planning/matchup.js";
import { preparePaste } from "./planning/paste.js";
import { prepareRoster } from "./planning/roster.js";
import { openSaved } from "./planning/saved.js";
import { openScreen } from "./duel/screen.js";
import { openSetUp, prepareSetUp } from "./planning/setup.js";

const PAGES = {
  new: { title: "New duel", parts: ["planning", "setup"], open: openSetUp },
  explore: { title: "Explore", parts: ["planning", "explore"], open: openExplore },
  saved: { title: "Saved duels", parts: ["saved"], open: openSaved },
  duel: { title: "The duel", parts: [], open: openScreen },
};
let leaving = null;

function route() {
  const [, name, number] = location.hash.match(/^#(explore|saved|duel(?=\/\d))\/?(\d*)$/) ?? ["", "new"];
  const page = PAGES[name];
  if (leaving) $("title").focus();
  leaving?.abort();
  if (name === "duel") forgetLife();
  leaving = new AbortController();
  for (const id of ["planning", "setup", "explore", "saved", "duel"]) $(id).hidden = !page.parts.includes(id);
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.title = `${page.title} · Touché`;
  say($("title"), page.title);
  reporting($("problem"), () => page.open(leaving.signal, number));
}

reporting($("problem"), async () => {
  const choices = await request("GET", "/api/choices");
  prepareMatchup(choices);
  prepareEditor();
  preparePaste();
  prepareRoster();
  prepareSetUp(choices);
  window.addEventListener("hashchange", route);
  route();
});
