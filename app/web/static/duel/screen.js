// The game master's view of a duel: the board, and all that the players do not see.

import { forget, latest, reporting, request } from "../lib/api.js";
import { showNeeds } from "./asking.js";
import { showBoard } from "./board.js";
import { chanceChart } from "./chart.js";
import { tellList } from "./cues.js";
import { $, bullets, draw, el, everyTab, fill, once, say } from "../lib/dom.js";
import { liveDuel } from "./following.js";
import { showLinks } from "./links.js";
import { cards, faceDown } from "./pieces.js";
import { reviewOf } from "./review.js";
import { SIDES, capital } from "../lib/words.js";

/** Show the duel of this number, and follow it until `signal` aborts. */
export async function openScreen(signal, number) {
  const path = `/api/duels/${number}`;
  const on = (id, type, listener) => $(id).addEventListener(type, listener, { signal });
  const refreshReview = latest((stop) => reporting($("review-problem"), async () => {
    const review = await request("GET", `${path}/review`, null, { signal: stop });
    draw($("review-body"), [number, review], () => reviewOf(review, number));
  }), 0);
  /** The version of the duel at which an order last came back. Its refusal holds for that version alone. */
  let refusedAt = null;
  const duel = liveDuel(path, (view) => {
    $("duel").hidden = false;
    if (view.version !== refusedAt) say($("order-problem"), "");
    showBoard(view);
    showNeeds(duel);
    showSecrets(view);
    showOrders(view);
    if ($("chances-title")) say($("chances-title"), view.words.value === "chance" ? "Winning chance" : "Expected score");
    draw($("chances"), [view.chances, view.duelists[0].name, view.words], () => chanceChart(view));
    showLinks(view);
    $("ending").hidden = !view.winner;
    if (view.winner) $("review").open = true;
    if ($("review").open) refreshReview();
  }, signal);
  const order = async (kind, more) => {
    await reporting($("order-problem"), () => duel.send("orders", { version: duel.view.version, kind, ...more }));
    refusedAt = duel.view.version;
    if (!signal.aborted) showOrders(duel.view);
  };

  fill($("needs"));
  draw($("review-body"), null, () => null);
  forget($("order-problem"));
  on("orders", "input", () => forget($("order-problem")));
  $("review").open = false;
  $("covered").checked = everyTab.get("covered") ?? false;
  window.addEventListener("storage", () => {
    $("covered").checked = everyTab.get("covered") ?? false;
    if (duel.view) showSecrets(duel.view);
  }, { signal });
  on("whom", "change", () => showOrders(duel.view));
  on("undo", "click", once(() => order("undo")));
  on("yield", "click", once(() => order("yield", { side: $("whom").value })));
  on("spare", "click", once(() => order("spare", { side: loser(duel.view) ?? $("whom").value })));
  on("tells", "click", once(({ target }) => {
    if (target.dataset.habit) order("reveal", { habit: Number(target.dataset.habit) });
  }));
  on("showing", "change", () => order($("showing").checked ? "show" : "hide"));
  on("covered", "change", () => {
    everyTab.set("covered", $("covered").checked);
    showSecrets(duel.view);
  });
  for (const [kind, box, submit] of [["adjust", "hp", "set-hp"], ["bonus", "amount", "give"]]) {
    on(submit, "click", once(() => {}));
    on(kind, "submit", async (event) => {
      event.preventDefault();
      const { version } = duel.view;
      await order(kind, { side: $("whom").value, text: $(box).value });
      // An empty box cannot be sent, so a second press of Enter adds nothing more.
      if (duel.view.version !== version) $(box).value = "";
    });
  }
  forget($("rematch-problem"));
  on("rematch", "click", once(() => reporting($("rematch-problem"), async () => {
    location.hash = `duel/${(await request("POST", `${path}/rematch`, null, { signal })).number}`;
  })));
  on("review", "toggle", () => $("review").open && refreshReview());
  on("print", "click", once(() => reporting($("order-problem"), () => openCard(`${path}/card?die=${$("card-die").value}`, signal))));
  signal.addEventListener("abort", refreshReview.stop);
  await duel.follow().finally(() => {
    if (!signal.aborted) $("duel").hidden = true;
  });
}

const loser = (view) => ({ a: "b", b: "a" })[view.winner];

/** From an agent's name, as in "noble:skill=50". */
const npcInWords = (name) => capital(name.replace(/[:,]/g, ", ").replaceAll("=", " "));

function showSecrets(view) {
  const isCovered = $("covered").checked;
  const names = view.duelists.map(({ name }) => name);
  const shown = (secret) => {
    if (isCovered) return faceDown(view.slots);
    // An NPC that holds the guess has a plan in words, and no choice yet.
    return view.choices.includes(secret) ? cards(secret) : el("p", {}, `${capital(secret)}.`);
  };
  draw($("secrets"), [view.secrets, isCovered, names], () =>
    view.secrets.some(Boolean)
      ? view.secrets.map((secret, side) => secret && el("div", {}, el("span", { class: "owner" }, `${names[side]} has committed`), shown(secret)))
      : el("p", { class: "quiet" }, "Nothing is committed."));
  draw($("tells"), [view.habits, view.tells_hold, view.noticed, view.npc, view.seed], () => [
    tellList(view),
    view.noticed.length > 0 && [el("h3", {}, `What ${names[1]} noticed`), bullets(view.noticed)],
    el("p", { class: "quiet" }, `${view.npc ? npcInWords(view.npc) : "Two people"} · seed\u00a0${view.seed}`),
  ]);
}

function showOrders(view) {
  const pairs = view.duelists.map(({ name }, side) => [SIDES[side], name]);
  draw($("whom"), pairs, () => pairs.map(([value, name]) => el("option", { value, selected: value === "b" }, name)));
  const hadFocus = $("orders").contains(document.activeElement) && document.activeElement;
  $("undo").disabled = !view.can_undo;
  $("yield").disabled = $("set-hp").disabled = $("give").disabled = Boolean(view.winner);
  const nameOf = (side) => view.duelists[SIDES.indexOf(side)].name;
  say($("yield"), `${nameOf($("whom").value)} yields`);
  say($("spare"), `${nameOf(loser(view) ?? $("whom").value)} is spared`);
  $("bonus").hidden = view.stunt === null;
  say($("amount-label"), `Stunt: add to ${view.stunt}`);
  $("spare").disabled = Boolean(view.winner) && !view.can_spare;
  if (hadFocus?.disabled) $("orders-title").focus();
  $("adjust").hidden = view.adjustable === null;
  say($("hp-label"), view.adjustable);
  $("showing").checked = view.showing;
  $("paper").hidden = !view.has_card;
}

/** The card may take a solve, so it is asked for first. By then a browser may refuse a new tab. */
async function openCard(path, signal) {
  await request("GET", path, null, { signal });
  if (!window.open(path)) location.assign(path);
}
