// The graph from the origins of data to the calls that they reached.

/** @import { Tone } from "./blocks.js" */
/** @import { Call } from "./calls.js" */
import { h, svg } from "../dom.js";
import { callOn, count, placeOf } from "../format.js";
import { card, code, disclosure, muted } from "./blocks.js";
import { gravity, outcomeOf, sensitivityTone } from "./states.js";

/** @typedef {{name: string, detail: string, tone: Tone}} Box */
/** @typedef {Box & {times: number}} Sink */
/** @typedef {{source: Box, sink: Sink, via: string, fate: string, tone: Tone}} Edge */

// The drawing's measures, in the units of its viewBox.
const width = 720, boxWidth = 220, boxHeight = 52, rowHeight = 66, top = 24, laneGap = 20;
const maxRows = 10, maxName = 24, maxDetail = 34, maxListed = 200;

/** A flow arrives only if its call was made, whatever its own rule said. @param {Call} call @param {API.Match} match @returns {[Tone, string]} */
function fateOf({ outcome, refusal }, { action }) {
  if (refusal) return ["bad", "not carried out"];
  if (outcome === "pending") return ["warn", "held for approval"];
  if (outcome !== "allowed") return ["bad", "refused"];
  return action === "Ask" ? ["info", "approved"] : ["good", "allowed"];
}

/** @param {Call[]} decisions @param {string | undefined} script */
function graphOf(decisions, script) {
  /** @type {Map<string, Box>} */ const sources = new Map();
  /** @type {Map<string, Sink>} */ const sinks = new Map();
  /** @type {Map<string, Edge>} */ const edges = new Map();
  for (const decision of decisions) {
    const { tone, label } = outcomeOf(decision);
    const detail = [label, placeOf(decision, script), decision.subject !== decision.call && decision.subject].filter(Boolean).join(" · ");
    const sinkKey = JSON.stringify([callOn(decision), detail]);
    const sink = sinks.get(sinkKey) ?? { name: decision.call, detail, tone, times: 0 };
    sink.times++;
    sinks.set(sinkKey, sink);

    /** @param {API.Origin} from @param {string} via @param {[Tone, string]} how */
    const connect = ({ kind, origin, sensitivity }, via, [tone, fate]) => {
      const sourceKey = JSON.stringify([kind, origin, sensitivity]);
      const source = sources.get(sourceKey) ??
        { name: origin, detail: `${kind} · ${sensitivity === "None" ? "not sensitive" : sensitivity}`, tone: sensitivityTone(sensitivity) };
      sources.set(sourceKey, source);
      edges.set(sourceKey + sinkKey + via + fate, { source, sink, via, fate, tone });
    };
    for (const match of decision.matches ?? []) connect(match, match.via, fateOf(decision, match));
    // The matches are those of the rebuilt call. What the guard took out is in the proposed call's violations.
    if (decision.fork?.selected === "Restrict") {
      const violations = decision.fork.futures.find((future) => future.name === "Allow")?.violations ?? [];
      for (const origin of violations.flatMap((v) => v.origins ?? [])) {
        const stillReaches = decision.matches?.some((m) => m.via === "data" && m.kind === origin.kind && m.origin === origin.origin);
        if (!stillReaches) connect(origin, "data", ["bad", "cut by the guard"]);
      }
    }
  }
  const reached = new Set([...edges.values()].map((edge) => edge.sink));
  return { sources: [...sources.values()], sinks: [...reached], edges: [...edges.values()] };
}

/** Keeps the gravest boxes that fit, in their order. @template {Box} B @param {B[]} boxes */
function thatFit(boxes) {
  const kept = new Set(boxes.toSorted((a, b) => gravity.indexOf(a.tone) - gravity.indexOf(b.tone)).slice(0, maxRows));
  return boxes.filter((box) => kept.has(box));
}

/** Shortens a text. Of a path it keeps the end. @param {string} text @param {number} most */
function clip(text, most) {
  if (text.length <= most) return text;
  return text.startsWith("/") ? `…${text.slice(1 - most)}` : `${text.slice(0, most - 1)}…`;
}

/** @param {Box & {times?: number}} box @param {number} x @param {number} middle */
function drawBox({ name, detail, tone, times = 1 }, x, middle) {
  return svg("g", { class: `box ${tone}`, transform: `translate(${x} ${middle - boxHeight / 2})` },
    svg("title", {}, `${name}: ${detail}`),
    svg("rect", { width: boxWidth, height: boxHeight, rx: 8 }),
    svg("text", { x: 14, y: 22, class: "name" }, clip(name, maxName)),
    svg("text", { x: 14, y: 40, class: "detail" }, clip(times > 1 ? `${times}× ${detail}` : detail, maxDetail)));
}

/** @param {Box[]} sources @param {Sink[]} sinks @param {Edge[]} edges */
function draw(sources, sinks, edges) {
  const rows = Math.max(sources.length, sinks.length);
  /** @param {Box[]} column @param {Box} box */
  const middle = (column, box) => top + rowHeight * ((rows - column.length) / 2 + column.indexOf(box) + 0.5);
  /** Spreads the edges that share a box along its side. @param {Edge} edge @param {"source" | "sink"} end */
  const lane = (edge, end) => {
    const sharing = ordered.filter((other) => other[end] === edge[end]);
    return (sharing.indexOf(edge) - (sharing.length - 1) / 2) * Math.min(laneGap, (boxHeight - 8) / sharing.length);
  };
  const ordered = edges.toSorted((a, b) => sources.indexOf(a.source) - sources.indexOf(b.source) || sinks.indexOf(a.sink) - sinks.indexOf(b.sink));
  const left = boxWidth + 1, right = width - boxWidth - 1, bend = (left + right) / 2;
  const label = `${count(sources.length, "source")} and ${count(sinks.length, "call")}, joined by ${count(edges.length, "flow")}. The flows are listed below.`;
  return svg("svg", { class: "graph", viewBox: `0 0 ${width} ${top + rows * rowHeight}`, role: "img", "aria-label": label },
    svg("text", { x: 1, y: 14, class: "column" }, "Sources"),
    svg("text", { x: right, y: 14, class: "column" }, "Sinks"),
    ordered.map((edge) => {
      const from = middle(sources, edge.source) + lane(edge, "source"), to = middle(sinks, edge.sink) + lane(edge, "sink");
      const stopped = edge.tone === "bad" || edge.tone === "warn";
      return svg("g", { class: `edge ${edge.tone} ${edge.via}` },
        svg("title", {}, `${edge.via}: ${edge.fate}`),
        svg("path", { class: "line", d: `M${left} ${from}C${bend} ${from} ${bend} ${to} ${right - (stopped ? 14 : 3)} ${to}` }),
        svg("path", { d: stopped ? `M${right - 18} ${to - 4}l8 8m0 -8l-8 8` : `M${right - 8} ${to - 4}l6 4l-6 4` }));
    }),
    sources.map((source) => drawBox(source, 1, middle(sources, source))),
    sinks.map((sink) => drawBox(sink, right, middle(sinks, sink))));
}

/** @type {Record<string, string>} */
const ways = { data: "as data", control: "by deciding that it is called", subject: "as what it acts on" };

/** @param {Call[]} decisions @param {string | undefined} script */
export function flowCard(decisions, script) {
  if (!decisions.length) return undefined;
  const graph = graphOf(decisions, script);
  if (!graph.edges.length) return card("Sources and sinks", "", muted(`No sensitive data reached this run's ${count(decisions.length, "risky call")}.`));
  const sources = thatFit(graph.sources), sinks = thatFit(graph.sinks);
  const drawn = graph.edges.filter((edge) => sources.includes(edge.source) && sinks.includes(edge.sink));
  const leftOut = graph.sources.length + graph.sinks.length - sources.length - sinks.length;
  const legend = new Map(drawn.flatMap((edge) => [[edge.via, `plain ${edge.via}`]]));
  for (const edge of drawn) legend.set(edge.fate, edge.tone);
  return card("Sources and sinks",
    h("ul", { class: "legend", "aria-hidden": "true" }, [...legend].map(([text, style]) => h("li", { class: style }, text))),
    h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Graph" }, draw(sources, sinks, drawn)),
    leftOut > 0 && muted(`The drawing leaves out the ${leftOut} least grave sources and sinks.`),
    decisions.some((decision) => decision.more_matches) && muted("Some calls had more sources than the server lists."),
    disclosure(`${count(graph.edges.length, "flow")} as text`, h("ul", { class: "flows" },
      graph.edges.slice(0, maxListed).map(({ source, sink, via, fate }) =>
        h("li", {}, code(source.name), ` (${source.detail}) to `, code(sink.name), ` (${sink.detail}), ${ways[via] ?? via}: ${fate}.`)),
      graph.edges.length > maxListed && h("li", {}, `And ${graph.edges.length - maxListed} more.`))));
}
