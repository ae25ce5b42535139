// Talking to the server: unfinished work, refusals and lost connections.

import { $, say } from "./dom.js";

export const WAIT_SECONDS = 25;
const PATIENCE_MS = (WAIT_SECONDS + 10) * 1000;
const LONGEST_PAUSE_MS = 4000;
/** A request with no answer for so long is shown as a wait, even if the server has not said how far it is. */
const QUIET_MS = 800;
const COMPILING = "Getting the solver ready for this computer, which can take a minute…";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const wakers = new EventTarget();
const wake = () => wakers.dispatchEvent(new Event("wake"));
window.addEventListener("online", wake);
document.addEventListener("visibilitychange", () => document.hidden || wake());

/** Why each request in trouble is so, and how far each unfinished one has come. */
const troubles = new Map();
const unfinished = new Map();
/** The figure that is shown. It only rises until nothing is unfinished, though more requests may join the wait. */
let reached = 0;

function showState() {
  say($("connection"), [...troubles.values()][0] ?? "");
  const waits = [...unfinished.values()];
  // Work may go on after its last report, so the figure never says that all is done.
  reached = waits.length ? Math.max(reached, Math.min(0.99, ...waits.map(({ progress }) => progress))) : 0;
  $("working").hidden = waits.length === 0 || troubles.size > 0;
  say($("doing"), waits.some(({ compiling }) => compiling) ? COMPILING : "Solving…");
  say($("share"), `${Math.floor(100 * reached)}%`);
  if (reached > 0) $("progress").value = reached;
  else $("progress").removeAttribute("value");
}

/** It ends early if the page wakes, or `signal` aborts. */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      wakers.removeEventListener("wake", end);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    wakers.addEventListener("wake", end);
    signal?.addEventListener("abort", end);
  });
}

/**
 * A tunnel answers for a server that is down with an error or a page of its own, under any status.
 * Only its refusal of a body as too large is final.
 */
function isFromTunnel(response, isJson) {
  if (response.headers.has("x-touche") || response.status === 413) return false;
  return !response.ok || !isJson;
}

/** Null if no answer came. A connection may have died unnoticed while the phone slept, so waking cuts it. */
async function attempt(method, path, body, signal) {
  const line = new AbortController();
  const cut = () => line.abort();
  const timer = setTimeout(cut, PATIENCE_MS);
  let wasWoken = false;
  const woken = () => {
    wasWoken = true;
    cut();
  };
  signal?.addEventListener("abort", cut);
  if (method === "GET") wakers.addEventListener("wake", woken);
  try {
    const sent = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(path, { method, signal: line.signal, ...sent });
    const isJson = response.headers.get("content-type")?.includes("json") && response.status !== 204;
    const data = await (isJson ? response.json() : response.text());
    return isFromTunnel(response, isJson) ? null : { status: response.status, data };
  } catch {
    return wasWoken ? { status: 0 } : null;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cut);
    wakers.removeEventListener("wake", woken);
  }
}

/**
 * Ask until there is an answer; the server acts once on a request that comes twice. `again` is the path
 * for later tries. `patient` is for following a duel: it also sits out a server that is busy or in trouble,
 * and its silence is no wait.
 */
export async function request(method, path, body, { signal, again = path, patient = false } = {}) {
  const me = Symbol();
  const showWait = () => {
    if (!unfinished.has(me)) unfinished.set(me, { progress: 0 });
    showState();
  };
  const timer = patient ? undefined : setTimeout(showWait, QUIET_MS);
  try {
    for (let failures = 0, next = path; ; next = again) {
      if (signal?.aborted) throw new DOMException("No longer wanted", "AbortError");
      const reply = await attempt(method, next, body, signal);
      if (signal?.aborted || reply?.status === 0) continue;
      if (!reply || (patient && (reply.status >= 500 || reply.status === 429))) {
        troubles.set(me, `${reply?.data.message ?? reply?.data.error ?? "The server does not answer."} Reconnecting…`);
        showState();
        await pause(Math.min(250 * 2 ** failures++, LONGEST_PAUSE_MS), signal);
      } else if (reply.status === 202) {
        troubles.delete(me);
        unfinished.set(me, reply.data);
        showState();
      } else if (reply.status < 400) {
        return reply.data;
      } else {
        throw new Refusal(reply.data.message ?? reply.data.error ?? `The server failed (${reply.status}).`, reply.status);
      }
    }
  } finally {
    clearTimeout(timer);
    troubles.delete(me);
    unfinished.delete(me);
    showState();
  }
}

/** For each place of errors, the one task that may still write there. */
const reporters = new WeakMap();

/** Take away the error in `node`, since its cause has changed. A refusal that is on its way is not shown. */
export function forget(node) {
  reporters.delete(node);
  say(node, "");
}

/** Run `task`, and write any refusal in `node`. It says whether the task got to its end. */
export async function reporting(node, task) {
  forget(node);
  reporters.set(node, task);
  try {
    await task();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal) && error.name !== "AbortError") throw error;
    if (error instanceof Refusal && reporters.get(node) === task) say(node, error.message);
    return false;
  }
}

/** Of calls in quick succession, as from a slider, only the last runs; it stops the one before. */
export function latest(task, milliseconds = 120) {
  let running, timer;
  const call = () => {
    call.stop();
    running = new AbortController();
    timer = setTimeout(task, milliseconds, running.signal);
  };
  call.stop = () => {
    running?.abort();
    clearTimeout(timer);
  };
  return call;
}

/** crypto.randomUUID is missing on plain http. */
export const freshKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
