// Telling the person how something they did went.

import { Failure } from "./api.js";
import { byId, h, update } from "./dom.js";

/** Has a screen reader say something. @param {string} text */
export function announce(text) {
  byId("announcer").replaceChildren(h("p", {}, text));
}

/** @param {unknown} error */
export function messageOf(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Words a failure as certain only if it is. @param {string} failed @param {unknown} error */
export function titleOf(failed, error) {
  return error instanceof Failure && error.uncertain ? "It is not known whether that worked" : failed;
}

export function clearFailure() {
  const region = byId("failure");
  if (region.contains(document.activeElement)) byId("main").focus({ preventScroll: true });
  region.replaceChildren();
}

/** Shows something until it is dismissed. @param {string} title @param {string} message */
export function alertOf(title, message) {
  update(byId("failure"),
    h("div", {}, h("strong", {}, title), h("p", {}, message)),
    h("button", { type: "button", onclick: clearFailure }, "Dismiss"));
}

/**
 * Does work unless the control is already at it. The control is marked and not
 * disabled, because disabling it would drop the keyboard's focus.
 * @param {Element} control @param {() => Promise<void>} work
 */
export async function whileBusy(control, work) {
  if (control.ariaDisabled) return;
  control.ariaDisabled = "true";
  try {
    await work();
  } finally {
    control.ariaDisabled = null;
  }
}

/**
 * Makes a click handler whose failure stays on screen until it is dismissed.
 * @param {string} failed Such as "Could not sign out". @param {() => Promise<void>} work
 */
export function action(failed, work) {
  return (/** @type {Event} */ event) => {
    // The second half of a double click could land on a button that the first brought up.
    if (event instanceof MouseEvent && event.detail > 1) return;
    clearFailure();
    whileBusy(/** @type {Element} */ (event.currentTarget), work).catch((error) => {
      if (!(error instanceof Failure)) reportError(error);
      else if (error.status === 401) return; // the sign-in form has taken over
      alertOf(titleOf(failed, error), messageOf(error));
    });
  };
}
