// A script, with what was foreseen and what was decided marked on its lines.

/** @import { Call } from "./calls.js" */
import { h } from "../dom.js";
import { callOn, count, placeOf } from "../format.js";
import { badge, card, code, notice } from "./blocks.js";
import { gravity, outcomeOf, reasonOf, riskOf } from "./states.js";

const maxMarksOnLine = 8;

// Colour is a guess made one line at a time, so comments are not dimmed: a wrong
// guess must not make code easy to overlook.
const token = /(#.*)|("(?:#\{[^{}]*\}|[^"\\#]|#(?!\{)|\\.)*"|'(?:[^'\\]|\\.)*')|\b(begin|case|class|def|do|else|elsif|end|ensure|false|if|loop|module|nil|raise|require|rescue|return|true|unless|until|when|while|yield)\b/g;
const maxColouredLine = 400;

/** @param {string} line */
function coloured(line) {
  if (line.length > maxColouredLine) return [line];
  const parts = [];
  let end = 0;
  for (const { 0: text, 1: comment, 2: string, index } of line.matchAll(token)) {
    parts.push(line.slice(end, index), comment ? text : h("span", { class: string ? "string" : "keyword" }, text));
    end = index + text.length;
  }
  return [...parts, line.slice(end)];
}

/** @typedef {{line: number, tone: import("./blocks.js").Tone, label: string, call: string, detail: string}} Mark */

/** Marks each line that failed or, if that is in an earlier run's script, the line of this one that led there. @param {API.Run} run */
function errorMarks({ result, script = "" }) {
  const first = result?.error;
  return (first ? [first, ...(first.others ?? [])] : []).map((error) => {
    const here = error.file === script;
    const line = here ? error.line : Number(error.backtrace?.find((frame) => frame.startsWith(`${script}:`))?.split(":")[1]);
    const detail = (error.class || error.code) + (here ? "" : ` at ${placeOf(error, script)}`);
    return { file: script, line, tone: /** @type {const} */ ("bad"), label: first?.not_started ? "Would fail here" : "Ended here", call: "", detail };
  });
}

/** @param {API.Run} run @param {Call[]} calls @returns {(Mark & {file: string})[]} */
function marksOf(run, calls) {
  return [
    ...(run.assessment?.findings ?? []).map((f) => ({
      ...f, tone: /** @type {const} */ ("plain"), label: f.resolved ? "Finding" : "Possible call", call: callOn(f),
      detail: riskOf(f) + (f.iterated ? ", may repeat" : ""),
    })),
    ...calls.map((d) => ({ ...d, ...outcomeOf(d), call: callOn(d), detail: reasonOf(d) })),
    ...errorMarks(run),
  ];
}

/** Shows each different mark once, the gravest first if some must be left out. @param {Mark[]} marks */
function markList(marks) {
  /** @type {Map<string, Mark & {times: number}>} */
  const distinct = new Map();
  for (const mark of marks) {
    const key = JSON.stringify([mark.label, mark.call, mark.detail]);
    distinct.set(key, { ...mark, times: (distinct.get(key)?.times ?? 0) + 1 });
  }
  const all = [...distinct.values()];
  if (all.length > maxMarksOnLine) all.sort((a, b) => gravity.indexOf(a.tone) - gravity.indexOf(b.tone));
  return h("ul", { class: "marks" },
    all.slice(0, maxMarksOnLine).map((m) => h("li", {},
      badge(m.tone, m.times > 1 ? `${m.label} ×${m.times}` : m.label), " ", m.call && code(m.call), " ", h("span", { class: "muted" }, m.detail))),
    all.length > maxMarksOnLine && h("li", { class: "muted" }, `and ${all.length - maxMarksOnLine} more`));
}

/** @param {string} source @param {Mark[]} [marks] */
export function listing(source, marks = []) {
  /** @type {Mark[][]} */
  const byLine = [];
  for (const mark of marks) (byLine[mark.line] ??= []).push(mark);
  return h("ol", { class: "listing" }, source.replace(/\r?\n$/, "").split(/\r?\n/).map((text, i) => {
    const here = byLine[i + 1];
    const tone = here && gravity.find((t) => here.some((mark) => mark.tone === t));
    return h("li", { class: tone && `marked ${tone}`, "data-line": i + 1 }, h("code", {}, coloured(text)), here && markList(here));
  }));
}

/** @param {API.Run} run @param {Call[]} calls */
export function scriptCard(run, calls) {
  if (!run.code) return undefined;
  const { assessment } = run;
  const marks = marksOf(run, calls).filter((mark) => mark.line > 0 && mark.file === run.script);
  return card("Script", [run.script, assessment && ` · ${count(assessment.findings?.length ?? 0, "finding")} before it ran`],
    assessment?.gave_up && notice("warn", "The assessment could not follow this script", assessment.gave_up),
    listing(run.code, marks));
}
