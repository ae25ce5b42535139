// The players' links and QR codes, at whichever of this computer's addresses the game master picks.

import { $, button, draw, el, kept, say } from "../lib/dom.js";
import { SIDES } from "../lib/words.js";

/** Show a link for each side that a person plays, from the game master's view. */
export function showLinks(view) {
  const { addresses, links } = view;
  const picked = addresses.find(({ address }) => address === kept.get("address"))?.address;
  draw($("links"), [links, addresses, picked], () => [
    Object.keys(links).map((side) => link(view, side, picked)),
    addresses.length > 1 && addressPicker(view, picked),
  ]);
}

function addressPicker(view, picked) {
  const pick = ({ target }) => {
    kept.set("address", target.value);
    showLinks(view);
  };
  const options = view.addresses.map(({ address, adapter }) =>
    el("option", { value: address, selected: address === picked }, `${address} (${adapter})`));
  return [
    el("label", { for: "address" }, "If a phone cannot connect, try another address"),
    el("select", { id: "address", "data-keep": "address", onchange: pick }, options),
  ];
}

function link(view, side, picked) {
  const { name } = view.duelists[SIDES.indexOf(side)];
  const url = new URL(view.links[side]);
  if (picked) url.hostname = picked;
  const code = `/api/duels/${view.number}/qr/${side}${picked ? `?address=${picked}` : ""}`;
  const box = el("input", { type: "text", readonly: true, value: url.href, "aria-label": `${name}'s link`, onfocus: () => box.select() });
  const news = el("span", { class: "quiet", role: "status" });
  const copy = async () => {
    box.select();
    try {
      await navigator.clipboard.writeText(url.href);
      say(news, "Copied.");
    } catch {
      // Plain http has no clipboard.
      say(news, "Selected: copy it now.");
    }
  };
  const isLocal = url.hostname === "127.0.0.1";
  return el("div", { class: "seat" },
    el("img", { src: code, alt: `QR code of ${name}'s link`, width: 132, height: 132 }),
    el("div", {}, el("h3", {}, name), box,
      el("div", { class: "row" }, el("a", { class: "button", href: url.href, target: "_blank" }, "Open"), button("Copy", copy), news)),
    isLocal && el("p", { class: "quiet" }, "This link works on this computer alone. The window that started Touché says how to let phones join."));
}
