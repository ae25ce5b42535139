// The controls for a game's single rules, drawn from the fields that the server describes.

import { $, button, draw, el } from "../lib/dom.js";

/** Show `fields`. The controls are made again only for other rules, so the one in use keeps its focus. */
export function showRuleForm(fields) {
  const layout = fields.map(({ name, label, limits, options }) => [name, label, limits, options.map(({ value }) => value)]);
  draw($("rules"), layout, () => fields.map(labelledControl));
  for (const field of fields) {
    const control = $(`rule-${field.name}`);
    control.parentNode.hidden = !field.applies;
    // An answer that comes late must not wipe out what is being typed.
    if (!control.dataset.isBeingTyped) control.value = field.value;
    field.options.forEach(({ clash }, place) => {
      control.options[place].disabled = clash !== null;
      control.options[place].title = clash ?? "";
    });
  }
}

/** List the single `rules` that lie over the preset, even while their controls are folded away. */
export function showSingleRules(fields, rules, reset) {
  const inWords = fields.filter(({ name }) => name in rules).map(({ label, options, value }) =>
    `${label}: ${options.find((option) => option.value === value)?.label ?? value}`);
  draw($("single-rules"), inWords, () => inWords.length > 0 && [
    el("p", { class: "quiet" }, `Your single rules stay on top of any preset. ${inWords.join("; ")}.`),
    button("Clear single rules", reset),
  ]);
}

function labelledControl({ name, label, options, limits }) {
  const attributes = {
    id: `rule-${name}`,
    "data-rule": name,
    oninput: ({ target }) => (target.dataset.isBeingTyped = "yes"),
    onchange: ({ target }) => delete target.dataset.isBeingTyped,
    // Typing that ends on the old value brings no change.
    onblur: ({ target }) => delete target.dataset.isBeingTyped,
  };
  const control = options.length > 0
    ? el("select", attributes, options.map((option) => el("option", { value: option.value }, option.label)))
    : el("input", { ...attributes, type: limits ? "number" : "text", ...limits });
  return el("div", {}, el("label", { for: attributes.id }, label), control);
}
