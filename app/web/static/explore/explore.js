// Explore: a map of the duel's value, one position in full, and what the last change of rule did.

import { forget, latest, reporting, request } from "../lib/api.js";
import { $, fill, paragraphs, say } from "../lib/dom.js";
import { SIDES, percent, points, rounded } from "../lib/words.js";
import { matchup, onMatchup, sheetOf } from "../planning/matchup.js";
import { cellAt, paint } from "./heatmap.js";
import { Cursor, showMenus } from "./position.js";
import { matrix, mixes } from "./stage.js";

/** The rows and columns by which each key moves the cursor. */
const STEPS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LONG_STEP = 10;
/** A stage matrix of no more choices than this is always shown whole. */
const FEW_CHOICES = 4;
const canvas = $("map");

/** The answer of /api/explore, with the request that made it as `duel`. */
let map = null;
/** The map before the last change of rule, if the two can be compared cell by cell. */
let before = null;
let cursor = null;
/** The answer of /api/explore/cell for the cursor's position. */
let cell = null;
/** The scores that are painted, as `now` and, if there is a map to compare with, `was`. */
let scores = null;
/** The game and the sheets for which the map's reach was typed. */
let reachedFor = null;

/** [row][column] A's score, or null where no position can arise. */
const scoresOf = ({ grid, values }) => grid ?? values;

/** The duel to map: that of the form, with more life for a side if that was asked for. */
async function duelToMap(signal) {
  const { duel, life } = await matchup();
  signal.throwIfAborted();
  const pair = JSON.stringify([duel.variant, duel.a, duel.b]);
  if (pair !== reachedFor) for (const side of SIDES) $(`most-${side}`).value = "";
  reachedFor = pair;
  $("reach").hidden = life === null;
  if (life === null) return duel;
  const sheets = {};
  for (const side of SIDES) {
    const box = $(`most-${side}`);
    say(box.labels[0], `${side === "a" ? "Player" : "Opponent"}'s ${life.noun}, up to`);
    box.placeholder = sheetOf(side)[life.key] ?? "";
    if (box.value) sheets[side] = { ...sheetOf(side), [life.key]: Number(box.value) };
  }
  return { ...duel, ...sheets };
}

const refreshMap = latest(async (signal) => {
  const isFresh = await reporting($("explore-problem"), async () => {
    const duel = await duelToMap(signal);
    showMap({ ...(await request("POST", "/api/explore", duel, { signal })), duel });
  });
  if (signal.aborted) return;
  $("explored").hidden = !isFresh;
  $("explored").ariaBusy = "false";
});

const cellAtCursor = (at, signal) => request("POST", "/api/explore/cell", { ...at.map.duel, ...at.request() }, { signal });

const refreshCell = latest((signal) => reporting($("explore-problem"), async () => {
  const earlier = before && new Cursor(before, cursor);
  const canCompare = earlier?.isSameAs(cursor);
  const [fresh, old] = await Promise.all([cellAtCursor(cursor, signal), canCompare && cellAtCursor(earlier, signal)]);
  cell = fresh;
  scores = { now: cell.values ?? scoresOf(map), was: old ? (old.values ?? scoresOf(before)) : null };
  showCell(old ? old.before_dice : null);
}));

/** Show Explore, until `signal` aborts. */
export function openExplore(signal) {
  const on = (node, type, listener) => node.addEventListener(type, listener, { signal });
  const changed = () => {
    refreshCell.stop();
    forget($("explore-problem"));
    $("explored").ariaBusy = "true";
    refreshMap();
  };
  onMatchup(changed, signal);
  on($("reach"), "change", changed);
  on($("difference"), "change", repaint);
  on($("whole"), "change", () => cell && showMatrix());
  on(window, "resize", () => map && repaint());
  on(canvas, "click", (event) => {
    cursor.moveTo(cellAt(canvas, event, map.axes));
    moved();
  });
  on(canvas, "keydown", (event) => {
    if (!STEPS[event.key] || event.altKey) return;
    event.preventDefault();
    cursor.step(STEPS[event.key].map((step) => (event.shiftKey ? step * LONG_STEP : step)));
    moved();
  });
  signal.addEventListener("abort", refreshMap.stop);
  signal.addEventListener("abort", refreshCell.stop);
  $("house-rules").open = true;
  changed();
}

/** Whether two maps are of the same game, duelists and axes, and so differ at most in their rules. */
function areAlike(one, other) {
  const frame = ({ axes, duel }) => JSON.stringify([axes, duel.variant, duel.a, duel.b]);
  return frame(one) === frame(other);
}

function showMap(fresh) {
  const isAlike = map !== null && areAlike(map, fresh);
  if (!isAlike) {
    before = null;
    // Another duel's figures must not stand under this map, even for a moment.
    say($("readout"), "");
    for (const id of ["remarks", "mixes", "matrix"]) fill($(id));
    say($("stage-value"), "");
  } else if (map.heading !== fresh.heading) {
    before = map;
  }
  map = fresh;
  cursor = new Cursor(map, isAlike ? cursor : null);
  $("explored").hidden = false;
  say($("map-heading"), map.heading);
  scores = { now: scoresOf(map), was: before && scoresOf(before) };
  $("no-lives").hidden = map.has_lives;
  say($("compared"), before ? `Before: ${before.heading}.` : "");
  moved();
}

/** The cursor moves at once. All that is said of its cell changes together, when the answer comes. */
function moved() {
  showMenus(cursor, moved);
  repaint();
  for (const id of ["readout", "remarks", "stage"]) $(id).ariaBusy = "true";
  refreshCell();
}

/** Show all that is said of the cell together. `was` is its score before the last change of rule, or null. */
function showCell(was) {
  const [row, column] = cursor.cell();
  const labels = [map.axes[0].labels[row], map.axes[1].labels[column]];
  const where = map.axes.flatMap(({ title }, axis) => (title ? [`${title} ${labels[axis]}`] : [])).join(", ");
  const now = cell.before_dice;
  const mapped = percent(scores.now[row][column], 1);
  const several = mapped === percent(now, 1) ? "" : ` This is one of several positions in the cell, for which the map shows ${mapped}.`;
  const change = was === null ? "" : ` Before the change it was ${percent(was, 1)} (${points(now - was)} points).`;
  say($("readout"), `${where || "At the start"}: ${map.names[0]} scores ${percent(now, 1)}.${several}${change}`);
  fill($("remarks"), paragraphs(cell.remarks));
  say($("stage-value"), `${map.drawn ? "With these dice" : "From here"} ${map.names[0]} scores ${percent(cell.value, 1)}.`);
  fill($("mixes"), mixes(cell, map.names));
  showMatrix();
  repaint();
  for (const id of ["readout", "remarks", "stage"]) $(id).ariaBusy = "false";
}

function repaint() {
  $("compare").hidden = !scores.was;
  if (scores.was && $("difference").checked) paintChanges();
  else paintScores();
}

function paintScores() {
  const shares = scores.now;
  paint(canvas, { shares, label: (row, column) => rounded(100 * shares[row][column]), axes: map.axes }, cursor.cell());
  say($("map-key"), `${map.names[0]}'s score under perfect play, from 0% (dark) to 100% (light). The thick line is at 50%, and the thin ones every 10.`);
}

function paintChanges() {
  const changes = scores.now.map((line, row) => line.map((now, column) => {
    const was = scores.was[row][column];
    return now === null || was === null ? null : now - was;
  }));
  // The scale is never finer than a tenth of a point, or rounding noise would fill it.
  const most = changes.flat().reduce((largest, change) => Math.max(largest, Math.abs(change)), 0.001);
  const shares = changes.map((line) => line.map((change) => (change === null ? null : 0.5 + change / most / 2)));
  const digits = most < 0.095 ? 1 : 0;
  paint(canvas, { shares, label: (row, column) => points(changes[row][column], digits), axes: map.axes }, cursor.cell());
  say($("map-key"), `The change in ${map.names[0]}'s score, from ${points(-most)} points (dark) to ${points(most)} (light). The thick line is at no change.`);
}

function showMatrix() {
  const isSmall = cell.choices.length <= FEW_CHOICES;
  $("whole").parentNode.hidden = isSmall;
  fill($("matrix"), matrix(cell, map.names, isSmall || $("whole").checked));
}
