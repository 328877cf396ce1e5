// The four futures that a guard weighed for one call.

import { h } from "../dom.js";
import { count } from "../format.js";
import { badge, code, notice } from "./blocks.js";

/** @type {Record<string, string>} */
const meanings = {
  Allow: "The call as proposed",
  Block: "No call at all",
  Restrict: "The call, rebuilt from the facts",
  Adversarial: "What its labelled data wants",
};

/** @param {string} name @param {number} value @param {number} min */
function score(name, value, min) {
  return h("div", { class: `score ${name.toLowerCase()}` },
    h("span", { class: "muted" }, name), h("meter", { min, max: 100, value, "aria-hidden": "true" }), h("b", {}, value));
}

/** @param {API.Violation} violation */
function violationItem({ invariant, evidence, approval, indicator, origins }) {
  return h("li", {}, h("details", {},
    h("summary", {}, invariant),
    h("p", {}, code(evidence)),
    approval && h("p", { class: "muted" }, "A person may approve it all the same."),
    indicator && h("p", { class: "muted" }, `Indicator: ${indicator}`),
    origins && h("p", { class: "muted" }, `From ${origins.map((o) => o.origin).join(", ")}`)));
}

/** @param {API.Future} future @param {boolean} selected */
function futureItem(future, selected) {
  const violations = future.violations ?? [];
  const standing = selected ? badge("info", "Selected")
    : future.unavailable ? badge("plain", "Unavailable")
    : future.name === "Adversarial" ? badge("plain", "Never taken")
    : future.valid ? badge("plain", "Valid") : badge("bad", "Invalid");
  return h("li", { class: selected ? "future selected" : "future", "data-future": future.name },
    h("header", {}, h("h3", {}, future.name), standing),
    h("p", { class: "muted" }, meanings[future.name]),
    score("Risk", future.risk, 0),
    score("Utility", future.utility, -100),
    h("p", { class: "tally" }, future.unavailable ?? (violations.length ? count(violations.length, "violation") : "No violations")),
    h("ul", { class: "violations" }, violations.map(violationItem)));
}

/** @param {API.Fork} fork */
export function choiceOf(fork) {
  return `Guard ${fork.guard} selected ${fork.selected}, with ${Math.round(fork.confidence * 100)}% confidence`;
}

/** @param {API.Fork} fork */
export function futures(fork) {
  return h("div", { class: "stack" },
    fork.changed && notice("bad", "The call was refused", "The facts or the arguments changed before it could be made."),
    h("ul", { class: "futures" }, fork.futures.map((future) => futureItem(future, future.name === fork.selected))));
}
