// Forms, which are built once and never refreshed, so that typing is not lost.

/** @import { Child } from "../dom.js" */
/** @import { Control } from "./field.js" */
import { h, update } from "../dom.js";
import { Draft } from "../drafts.js";
import { messageOf, titleOf, whileBusy } from "../feedback.js";
import { disclosure, notice } from "./blocks.js";
import { field, nameInput, setValue } from "./field.js";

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
    whileBusy(button, submit).catch((error) => update(problem, notice("bad", titleOf("That did not work", error), messageOf(error))));
  };
  return h("form", { class: "stack", "aria-label": verb, onsubmit }, ...fields, problem, h("div", { class: "row" }, button));
}

/** @param {HTMLFormElement} element @param {[string, string][]} entries */
function restore(element, entries) {
  for (const control of /** @type {NodeListOf<Control>} */ (element.querySelectorAll("[name]"))) {
    const values = entries.flatMap(([name, value]) => (name === control.name ? [value] : []));
    if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = values.includes(control.value);
    else if (values[0] !== undefined) setValue(control, values[0]);
  }
}

/**
 * Makes a form whose content is kept until it has been sent, even if the person leaves the page or is signed out.
 * @param {Draft} draft @param {string} verb @param {() => Promise<void>} submit @param {Child[]} fields
 */
export function draftForm(draft, verb, submit, ...fields) {
  const restored = h("div");
  const element = form(verb, async () => {
    draft.write(element);
    await submit();
    draft.clear();
    update(restored);
  }, restored, ...fields);
  element.addEventListener("input", () => draft.write(element));
  const entries = draft.read();
  if (entries) {
    restore(element, entries);
    const discard = () => {
      draft.clear();
      dispatchEvent(new Event("hashchange")); // which draws the page afresh
    };
    update(restored, notice("info", "This is what you typed earlier", h("button", { type: "button", onclick: discard }, "Discard it")));
  }
  return element;
}

/**
 * Makes a form that saves a new version of something. The save carries the version that the edit
 * started from, so that it cannot undo another's unseen. Call follow with each version that is seen.
 * @param {string} name Of the draft. @param {string} summary
 * @param {(version: number) => Promise<void>} save @param {Child[]} fields
 */
export function versionForm(name, summary, save, ...fields) {
  const draft = new Draft(name), base = h("input", { type: "hidden", name: "version" }), stale = h("div", { role: "status" });
  const inner = draftForm(draft, "Save the new version", () => save(Number(base.value)), base, ...fields, stale);
  /** @param {number} version @param {() => void} fill Puts that version in the fields. */
  function follow(version, fill) {
    if (!draft.read() && base.value !== String(version)) {
      base.value = String(version);
      fill();
    }
    const accept = () => {
      base.value = String(version);
      draft.write(inner);
      update(stale);
    };
    update(stale, base.value !== String(version) && notice("warn", `Version ${version} was saved after you began`,
      h("p", {}, `Your text started from version ${base.value}. Add to it what you want to keep of the newer one.`),
      h("button", { type: "button", onclick: accept }, `Let my text replace version ${version}`)));
  }
  return { follow, element: Object.assign(disclosure(summary, inner), { open: draft.read() !== null }) };
}

/**
 * Makes a form that removes something once its name has been typed.
 * @param {string} noun @param {string} consequence @param {(name: string) => Promise<void>} remove
 * @param {() => string} [expected] Returns the name that must be typed, if there is only one.
 */
export function removalForm(noun, consequence, remove, expected) {
  const name = Object.assign(nameInput(""), { name: "removed" });
  const element = form(`Remove the ${noun}`, async () => {
    if (expected && name.value !== expected()) throw new Error(`Type ${expected()} to remove this ${noun}.`);
    await remove(name.value);
    name.value = "";
  }, field(`The ${noun}'s name`, name, `${consequence} This cannot be undone.`));
  element.querySelector("button")?.classList.replace("primary", "danger");
  return element;
}
