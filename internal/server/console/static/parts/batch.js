// The calls that one answer covers, laid out as a terminal lays them out.

import { h } from "../dom.js";
import { code, table } from "./blocks.js";
import { riskOf } from "./states.js";

// No argument can have this name, since theirs are strings.
const on = Symbol("(on)");

/** @param {API.LaterCall} call @returns {Map<string | symbol, string>} */
function cellsOf(call) {
  /** @type {Map<string | symbol, string>} */
  const cells = new Map();
  // A tool is named by its call already, but one action serves many resources.
  const subjects = (call.subjects ?? []).filter(({ kind, name }) => kind !== "Tool" || name.startsWith("resources/"));
  if (subjects.length) cells.set(on, subjects.map(({ name }) => name).join(", "));
  for (const [name, value] of Object.entries(call.arguments)) cells.set(name, JSON.stringify(value));
  return cells;
}

/** Calls of one name are a table, beneath what they have in common. @param {string} name @param {API.LaterCall[]} calls */
function group(name, calls) {
  const rows = calls.map(cellsOf), keys = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const columns = keys.filter((key) => rows.some((row) => row.get(key) !== rows[0]?.get(key)));
  /** @param {string | symbol} key */
  const title = (key) => (typeof key === "string" ? key : "(on)");
  const common = keys.filter((key) => !columns.includes(key)).map((key) => `${title(key)}: ${rows[0]?.get(key)}`);
  return h("div", { class: "batch stack tight", "data-key": name },
    h("h3", {}, code(name), calls.length > 1 && `, ${calls.length} times`),
    calls[0] && h("div", {}, riskOf(calls[0].profile)),
    common.length > 0 && h("pre", { class: "whole" }, common.join("\n")),
    columns.length > 0 && table(`Calls of ${name}`, ["#", ...columns.map(title)],
      rows.map((row, i) => ({ cells: [i + 1, ...columns.map((key) => code(row.get(key) ?? ""))] }))));
}

/** @param {API.LaterCall[]} calls */
export function batch(calls) {
  const names = [...new Set(calls.map(({ call }) => call))];
  return [
    h("p", {}, `The script goes on to more calls, and one answer covers all ${calls.length}:`),
    ...names.map((name) => group(name, calls.filter(({ call }) => call === name))),
  ];
}
