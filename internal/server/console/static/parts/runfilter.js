// The form that narrows the list of runs. What it holds is the page's address.

import { h } from "../dom.js";
import { buttonLink } from "./blocks.js";
import { field } from "./field.js";
import { stateNames } from "./states.js";

/** Writes a time as a datetime-local field holds it. @param {string | undefined} time */
function local(time = "") {
  const date = new Date(time);
  return Number.isNaN(+date) ? "" : new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** @param {import("../page.js").Page} page */
export function runFilter(page) {
  const { query } = page;
  /** @param {string} name */
  const text = (name) => h("input", { name, type: "search", value: query[name], autocomplete: "off" });
  /** @param {"status" | "verdict"} name */
  const choice = (name) => h("select", { name }, h("option", { value: "" }, "Any"),
    stateNames(name).map(([value, label]) => h("option", { value, selected: value === query[name] }, label)));
  /** @param {string} name */
  const time = (name) => h("input", { name, type: "datetime-local", value: local(query[name]) });

  const controls = {
    "Script, id or resource": text("search"), Agent: text("agent"), Execution: choice("status"), "Safety verdict": choice("verdict"),
    Since: time("since"), Until: time("until"),
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const wanted = Object.values(controls).map(({ name, type, value }) => [name, type === "datetime-local" && value ? new Date(value).toISOString() : value.trim()]);
    page.go(page.address({ ...Object.fromEntries(wanted), before: undefined }));
  };
  return h("form", { class: "filter", role: "search", "aria-label": "Filter the runs", onsubmit },
    Object.entries(controls).map(([label, control]) => field(label, control)),
    h("div", { class: "row" }, h("button", { type: "submit" }, "Filter"), isFiltered(page) && buttonLink(page.path, "Clear")));
}

/** @param {import("../page.js").Page} page */
export function isFiltered({ query }) {
  return Object.keys(query).some((name) => name !== "before");
}
