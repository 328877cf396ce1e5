// The pieces that pages are made of.

/** @import { Child } from "../dom.js" */
import { h } from "../dom.js";
import { moment, shortId } from "../format.js";

/** @typedef {"good" | "warn" | "bad" | "info" | "plain"} Tone */

/** @param {Tone} tone @param {string} text */
export function badge(tone, text) {
  return h("span", { class: `badge ${tone}` }, text);
}

/** @param {string} title @param {Child} aside Shown beside the title. @param {Child[]} content */
export function card(title, aside, ...content) {
  return h("section", { class: "card", "aria-label": title, "data-key": title },
    h("header", {}, h("h2", {}, title), h("div", { class: "muted" }, aside)), ...content);
}

/** @param {Tone} tone @param {string} title @param {Child[]} content */
export function notice(tone, title, ...content) {
  return h("div", { class: `notice ${tone}` }, h("strong", {}, title), h("div", {}, ...content));
}

/** Stands where a list would be, and says how to fill it. @param {string} title @param {string} advice @param {Child[]} links */
export function empty(title, advice, ...links) {
  return h("div", { class: "empty", "data-key": "empty" }, h("h3", {}, title), h("p", { class: "muted" }, advice), h("div", { class: "row" }, ...links));
}

/** @param {Child[]} content */
export function muted(...content) {
  return h("p", { class: "muted" }, ...content);
}

/** @param {string} text */
export function code(text) {
  return h("code", {}, text);
}

/** Shows text as it is. It takes focus so that the keyboard can scroll it. @param {string} label @param {string} text */
export function verbatim(label, text) {
  return h("pre", { tabindex: 0, role: "group", "aria-label": label, "data-key": label }, text);
}

/** @param {string} summary @param {Child[]} content */
export function disclosure(summary, ...content) {
  return h("details", {}, h("summary", {}, summary), ...content);
}

/** Lists names with their values, leaving out those that have none. @param {Record<string, Child>} entries */
export function facts(entries) {
  return h("dl", { class: "facts" }, Object.entries(entries).map(([name, value]) =>
    (value || value === 0) && h("div", { "data-key": name }, h("dt", {}, name), h("dd", {}, value))));
}

/** @param {string} label @param {string[]} columns @param {{key?: string | number, cells: Child[]}[]} rows */
export function table(label, columns, rows) {
  return h("table", { "aria-label": label },
    h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, rows.map(({ key, cells }) =>
      h("tr", { "data-key": key }, cells.map((cell, i) => h("td", { "data-column": columns[i] }, h("div", {}, cell)))))));
}

/** @param {string} when */
export function time(when) {
  return h("time", { datetime: when, title: when }, moment(when));
}

/** @param {string} id */
export function runLink(id) {
  return h("a", { href: `#/runs/${id}`, class: "mono", "aria-label": `Run ${shortId(id)}` }, shortId(id));
}

/** @param {string} name */
export function resourceLink(name) {
  return h("a", { href: `#/resources/${name}` }, name);
}

/** @param {string} address @param {string} text @param {"primary" | ""} [style] */
export function buttonLink(address, text, style = "") {
  return h("a", { href: address, class: `button ${style}` }, text);
}
