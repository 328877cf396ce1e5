// The fields of a form.

/** @import { Attributes, Child } from "../dom.js" */
import { h } from "../dom.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/** @param {string} label @param {Control} control @param {Child} [hint] */
export function field(label, control, hint) {
  control.id = `field-${control.name}`;
  if (hint) control.setAttribute("aria-describedby", `hint-${control.name}`);
  return h("div", { class: "field" },
    h("label", { for: control.id }, label),
    control instanceof HTMLTextAreaElement && control.wrap === "off" ? withLineNumbers(control) : control,
    hint && h("p", { id: `hint-${control.name}`, class: "muted" }, hint));
}

/** @param {HTMLTextAreaElement} control */
function withLineNumbers(control) {
  const numbers = h("div", { class: "numbers mono", "aria-hidden": "true" });
  const draw = () => {
    numbers.textContent = control.value.split("\n").map((_, i) => i + 1).join("\n");
    numbers.scrollTop = control.scrollTop;
  };
  for (const type of ["input", "change", "scroll"]) control.addEventListener(type, draw);
  draw();
  return h("div", { class: "editor" }, numbers, control);
}

/** @param {string} placeholder */
export function nameInput(placeholder) {
  return h("input", {
    name: "name", required: true, placeholder, autocomplete: "off", spellcheck: "false",
    pattern: "[A-Za-z0-9][A-Za-z0-9_.\\-]{0,63}", title: "Up to 64 letters, digits, dots, dashes and underscores",
  });
}

/** Makes a box for code, which has line numbers unless its lines wrap. @param {Attributes} attributes @param {string} [value] */
export function editor(attributes, value = "") {
  return Object.assign(h("textarea", { class: "mono", wrap: "off", spellcheck: "false", autocapitalize: "off", ...attributes }), { value });
}

/** Sets a control's value, and tells whatever is drawn from it. @param {Control} control @param {string} value */
export function setValue(control, value) {
  control.value = value;
  control.dispatchEvent(new Event("change"));
}
