// Forms, which are built once and never refreshed, so that typing is not lost.

/** @import { Attributes, Child } from "../dom.js" */
import { h, update } from "../dom.js";
import { messageOf, whileBusy } from "../feedback.js";
import { notice } from "./blocks.js";

/**
 * @param {string} label @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  control.id = `field-${control.name}`;
  if (hint) control.setAttribute("aria-describedby", `hint-${control.name}`);
  return h("div", { class: "field" },
    h("label", { for: control.id }, label), control, hint && h("p", { id: `hint-${control.name}`, class: "muted" }, hint));
}

/** @param {string} placeholder */
export function nameInput(placeholder) {
  return h("input", {
    name: "name", required: true, placeholder, autocomplete: "off", spellcheck: "false",
    pattern: "[A-Za-z0-9][A-Za-z0-9_.\\-]{0,63}", title: "Up to 64 letters, digits, dots, dashes and underscores",
  });
}

/** @param {Attributes} attributes @param {string} [value] */
export function editor(attributes, value = "") {
  return Object.assign(h("textarea", { class: "mono", spellcheck: "false", autocapitalize: "off", ...attributes }), { value });
}

/**
 * Makes a form that shows, above its button, whatever submit throws.
 * @param {string} verb @param {() => Promise<void>} submit @param {Child[]} fields
 */
export function form(verb, submit, ...fields) {
  const problem = h("div", { role: "alert" });
  const button = h("button", { type: "submit", class: "primary" }, verb);
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    update(problem);
    whileBusy(button, submit).catch((error) => update(problem, notice("bad", "That did not work", messageOf(error))));
  };
  return h("form", { class: "stack", "aria-label": verb, onsubmit }, ...fields, problem, h("div", { class: "row" }, button));
}
