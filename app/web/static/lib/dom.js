// Building and updating the page. Text only ever becomes text nodes, so a name is never markup.

export const $ = (id) => document.getElementById(id);

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Children that are false, null or empty are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const el = (tag, attributes = {}, ...children) => dress(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const drawn = new WeakMap();

/** Redraw only when `data` has changed. Whatever has a `data-keep` name keeps its focus, and stays open or shut. */
export function draw(node, data, build) {
  const key = JSON.stringify(data);
  if (drawn.get(node) === key) return;
  drawn.set(node, key);
  const named = () => [...node.querySelectorAll("[data-keep]")];
  const old = new Map(named().map((each) => [each.dataset.keep, each]));
  const focused = document.activeElement?.closest("[data-keep]");
  fill(node, build());
  for (const each of named()) {
    const was = old.get(each.dataset.keep);
    if (was instanceof HTMLDetailsElement) each.open = was.open;
    if (was && was === focused) (each.querySelector("summary") ?? each).focus({ preventScroll: true });
  }
}

export const say = (node, text) => draw(node, text, () => text);

/** The second click of a double tap may land after the reply, and so must not count as a new one. */
export const once = (action) => (event) => {
  if (event.detail > 1) event.preventDefault();
  else action(event);
};

export const button = (label, action, attributes = {}) =>
  el("button", { type: "button", onclick: once(action), ...attributes }, label);

/** From [value, label] pairs. It keeps the choice if that is still offered. */
export function offer(select, pairs, value = select.value) {
  fill(select, pairs.map(([each, label]) => el("option", { value: each }, label)));
  if (pairs.some(([each]) => String(each) === String(value))) select.value = value;
  return select;
}

export const paragraphs = (lines, attributes) => lines.map((line) => el("p", attributes, line));

export const bullets = (lines) => lines.length > 0 && el("ul", {}, lines.map((line) => el("li", {}, line)));

/** A table that scrolls by itself. The first cell of a row heads it. */
export function table(caption, header, rows) {
  const cell = (content, place) => {
    if (content instanceof HTMLTableCellElement) return content;
    return place ? el("td", {}, content) : el("th", { scope: "row" }, content);
  };
  return el("div", { class: "scroll", "data-keep": caption, tabindex: 0, role: "group", "aria-label": caption },
    el("table", {},
      el("caption", { class: "unseen" }, caption),
      el("thead", {}, el("tr", {}, header.map((text) => el("th", { scope: "col" }, text)))),
      el("tbody", {}, rows.map((row) => el("tr", {}, row.map(cell))))));
}

/** A style attribute is forbidden by the page's policy, but a property set from here is not. */
export function sized(node, share) {
  node.style.setProperty("--share", share);
  return node;
}

export const bar = (share) => sized(el("span", { class: "bar", "aria-hidden": "true" }), share);

/** What this tab keeps over a reload. A browser may refuse storage, and then it keeps nothing. */
export const kept = storedIn(() => sessionStorage);

/** The same, but shared by all of a browser's tabs. Each of the others hears of a change as a `storage` event. */
export const everyTab = storedIn(() => localStorage);

/** `storage` is a function, because a browser that forbids storage throws as soon as it is named. */
function storedIn(storage) {
  return {
    get(key) {
      try {
        return JSON.parse(storage().getItem(key));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        if (value == null) storage().removeItem(key);
        else storage().setItem(key, JSON.stringify(value));
      } catch {
        // The page works without it.
      }
    },
  };
}
