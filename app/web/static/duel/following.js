// Keeping a duel up to date, without using up the browser's connections.
//
// A browser opens at most six connections to one server, for all its tabs together. So only the page that was
// used last holds one open for a long poll. Other visible pages ask now and then, and hidden ones not at all.

import { WAIT_SECONDS, pause, request } from "../lib/api.js";

const GLANCE_MS = 1000;
/** A finished duel seldom changes, but another screen can still undo its end or spare the loser. */
const FINISHED_GLANCE_MS = 3000;

const otherPages = new BroadcastChannel("long poll");
const changes = new EventTarget();
const reconsider = () => changes.dispatchEvent(new Event("change"));
let mayLongPoll = false;

/** Every other page gives way and looks at its duel at once. If two claim together, both give way. */
function claimLongPoll() {
  if (document.hidden) return;
  otherPages.postMessage("mine");
  if (mayLongPoll) return;
  mayLongPoll = true;
  reconsider();
}

otherPages.addEventListener("message", () => {
  mayLongPoll = false;
  reconsider();
});
document.addEventListener("visibilitychange", reconsider);

/** One duel, kept up to date until `signal` aborts. `show` is given each new view, and never an older one. */
export function liveDuel(path, show, signal) {
  function accept(view) {
    if (duel.view && view.version < duel.view.version) return;
    if (JSON.stringify(view) === JSON.stringify(duel.view)) return;
    duel.view = view;
    show(view);
  }

  async function send(what, body) {
    accept(await request("POST", `${path}/${what}`, body, { signal }));
    claimLongPoll();
  }

  /** Poll in the way that suits the page's present state, until `stop` aborts. */
  async function poll(stop) {
    // A later try does not wait, so that "Reconnecting" goes as soon as the server is back.
    const look = async (query = "") =>
      accept(await request("GET", path + query, null, { signal: stop, again: path, patient: true }));
    if (!duel.view || !document.hidden) await look();
    while (!stop.aborted) {
      if (document.hidden) {
        await new Promise((resolve) => stop.addEventListener("abort", resolve));
      } else if (mayLongPoll && !duel.view.winner) {
        await look(`?after=${duel.view.version}&wait=${WAIT_SECONDS}`);
      } else {
        await pause(duel.view.winner ? FINISHED_GLANCE_MS : GLANCE_MS, stop);
        await look();
      }
    }
  }

  async function follow() {
    window.addEventListener("focus", claimLongPoll, { signal });
    document.addEventListener("visibilitychange", claimLongPoll, { signal });
    claimLongPoll();
    for (;;) {
      signal?.throwIfAborted();
      const polling = new AbortController();
      const stop = () => polling.abort();
      changes.addEventListener("change", stop, { signal: polling.signal });
      signal?.addEventListener("abort", stop, { signal: polling.signal });
      try {
        await poll(polling.signal);
      } catch (error) {
        if (error.name !== "AbortError") throw error;
      } finally {
        stop();
      }
    }
  }

  const duel = { view: null, send, follow };
  return duel;
}
