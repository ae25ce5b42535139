// Explore: the value at every pair of hit points, one position in full, and what a rule changes.

import { latest, reporting, request } from "./api.js";
import { $, fill, offer, paragraphs, say } from "./dom.js";
import { cellAt, paint } from "./heatmap.js";
import { matchup, onMatchup, sheetOf } from "./matchup.js";
import { matrix, mixes } from "./stage.js";
import { SIDES, percent, points, rounded } from "./words.js";

const STEPS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const canvas = $("map");
const places = [$("row"), $("column")];

/** The map that is shown with the request that made it, and the one before the last change of rule. */
let map = null;
let before = null;
let cell = null;

const cursor = () => places.map((select) => Number(select.value));
const shape = ({ values }) => [values.length, values[0].length];
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function asked() {
  const duel = matchup();
  for (const side of SIDES) {
    const hp = $(`most-${side}`).value;
    if (hp) duel[side] = { ...sheetOf(side), hp: Number(hp) };
  }
  return duel;
}

const refreshMap = latest(async (signal) => {
  const duel = asked();
  const isFresh = await reporting($("explore-problem"), async () =>
    showMap({ ...(await request("POST", "/api/explore", duel, { signal })), duel }));
  if (signal.aborted) return;
  $("explored").hidden = !isFresh;
  $("explored").ariaBusy = "false";
});

const refreshCell = latest((signal) => reporting($("explore-problem"), async () => {
  const hp = cursor().map((place, side) => place + map.lowest[side]);
  const position = { hp, guesser: $("guesser").value || "none", lead: Number($("lead").value) };
  cell = await request("POST", "/api/explore/cell", { ...map.duel, ...position }, { signal });
  say($("stage-value"), `From here ${map.names[0]} scores ${percent(cell.value, 1)}.`);
  fill($("mixes"), mixes(cell, map.names, map.names[SIDES.indexOf(position.guesser)]));
  showMatrix();
  $("stage").ariaBusy = "false";
}));

export function openExplore(signal) {
  const on = (node, type, listener) => node.addEventListener(type, listener, { signal });
  const changed = () => {
    for (const side of SIDES) $(`most-${side}`).placeholder = sheetOf(side).hp;
    $("explored").ariaBusy = "true";
    refreshMap();
  };
  onMatchup(changed, signal);
  on($("reach"), "change", changed);
  on($("position"), "change", moved);
  on($("difference"), "change", repaint);
  on($("whole"), "change", () => cell && showMatrix());
  on(window, "resize", () => map && repaint());
  on(canvas, "click", (event) => moveTo(cellAt(canvas, event, ...shape(map))));
  on(canvas, "keydown", (event) => {
    if (!STEPS[event.key] || event.altKey) return;
    event.preventDefault();
    moveTo(cursor().map((place, side) => place + STEPS[event.key][side] * (event.shiftKey ? 10 : 1)));
  });
  signal.addEventListener("abort", () => [refreshMap, refreshCell].forEach((each) => each.stop()));
  $("house-rules").open = true;
  changed();
}

/** With bouts, a side's `hp` is the bouts it may still lose, which is told as those the other has won. */
function axes() {
  return shape(map).map((count, side) => {
    const list = (name) => Array.from({ length: count }, (_, place) => String(name(place)));
    if (map.unit === "bouts") return { title: `${map.names[1 - side]}'s bouts won`, names: list((place) => count - 1 - place) };
    const unit = map.unit === "hp" ? "hit points" : "touches left";
    return { title: `${map.names[side]}'s ${unit}`, names: list((place) => place + map.lowest[side]) };
  });
}

function showMap(fresh) {
  const frame = (each) => [shape(each), each.unit, each.duel.variant, each.duel.a, each.duel.b];
  const isAlike = map !== null && isSame(frame(map), frame(fresh));
  if (!isAlike) before = null;
  else if (map.heading !== fresh.heading) before = map;
  map = fresh;
  $("explored").hidden = false;
  say($("map-heading"), map.heading);
  fill($("remarks"), paragraphs(map.remarks));
  axes().forEach(({ title, names }, side) => {
    say(places[side].labels[0], title);
    offer(places[side], [...names.entries()], isAlike ? places[side].value : names.length - 1);
  });
  const holder = (who) => (who === "none" ? "Nobody" : map.names[SIDES.indexOf(who)]);
  offer($("guesser"), map.guessers.map((who) => [who, holder(who)])).parentNode.hidden = map.guessers.length < 2;
  say($("lead").labels[0], `${map.names[0]}'s lead in hits`);
  offer($("lead"), map.leads.map((lead) => [lead, lead > 0 ? `+${lead}` : String(lead)]), (isAlike && $("lead").value) || 0);
  $("lead").parentNode.hidden = map.leads.length === 0;
  $("compare").hidden = !before;
  say($("compared"), before ? `Before: ${before.heading}.` : "");
  moved();
}

function moveTo(wanted) {
  shape(map).forEach((count, side) => {
    places[side].value = Math.min(Math.max(wanted[side], 0), count - 1);
  });
  moved();
}

function moved() {
  const [row, column] = cursor();
  const where = axes().map(({ title, names }, side) => `${title} ${names[cursor()[side]]}`).join(", ");
  const [now, was] = [map, before].map((each) => each?.values[row][column]);
  const change = before ? ` Before the change it was ${percent(was, 1)} (${points(now - was)} points).` : "";
  say($("readout"), `${where}: ${map.names[0]} scores ${percent(now, 1)}.${change}`);
  repaint();
  $("stage").ariaBusy = "true";
  refreshCell();
}

function repaint() {
  if (before && $("difference").checked) {
    const changes = map.values.map((line, row) => line.map((value, column) => value - before.values[row][column]));
    const most = Math.max(0.001, ...changes.map((line) => Math.max(...line.map(Math.abs))));
    const shares = changes.map((line) => line.map((change) => 0.5 + change / most / 2));
    paint(canvas, { shares, label: (row, column) => points(changes[row][column], most < 0.095 ? 1 : 0), axes: axes() }, cursor());
    say($("map-key"), `The change in ${map.names[0]}'s score, from ${points(-most)} points (dark) to ${points(most)} (light). The thick line is at no change.`);
  } else {
    paint(canvas, { shares: map.values, label: (row, column) => rounded(100 * map.values[row][column]), axes: axes() }, cursor());
    say($("map-key"), `${map.names[0]}'s score under perfect play, from 0% (dark) to 100% (light). The thick line is at 50%, and the thin ones every 10.`);
  }
}

function showMatrix() {
  const isSmall = cell.choices.length <= 4;
  $("whole").parentNode.hidden = isSmall;
  fill($("matrix"), matrix(cell, map.names, isSmall || $("whole").checked));
}
