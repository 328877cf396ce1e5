// A run's events, in order.

/** @import { Child } from "../dom.js" */
/** @import { Tone } from "./blocks.js" */
/** @import { Call } from "./calls.js" */
import { h } from "../dom.js";
import { between, callOn, count } from "../format.js";
import { card, code, muted, resourceLink } from "./blocks.js";
import { outcomeOf, reasonOf } from "./states.js";

/** @type {Record<string, Tone>} */
const tones = { refusal: "bad", cut: "warn", receipt: "info" };

/** @param {API.Event} event @param {Call | undefined} call @returns {[Tone, string, Child]} */
function describe({ type, message = "", stream, route, receipt, approval }, call) {
  if (call) {
    const { tone, label } = outcomeOf(call);
    return [tone, label, [code(callOn(call)), route === "http" && " over HTTP", !call.refusal && muted(reasonOf(call))]];
  }
  if (type === "approval") return ["warn", "Approval", h("a", { href: `#/approvals/${approval}` }, message)];
  if (receipt) return ["info", "Receipt", [resourceLink(receipt.resource), ` went to version ${receipt.version}`]];
  if (type === "output") return ["plain", stream === "stderr" ? "Error output" : "Output", h("samp", {}, message)];
  return [tones[type] ?? "plain", type.charAt(0).toUpperCase() + type.slice(1), message];
}

/**
 * @param {API.Run} run @param {API.Event[]} events @param {Map<number, Call>} calls
 * @param {number} first The index of the first to show. @param {() => void} showEarlier
 */
export function timelineCard(run, events, calls, first, showEarlier) {
  return card("Timeline", run.ended ? count(events.length, "event") : h("span", { class: "live" }, "Live"),
    first > 0 && h("button", { type: "button", onclick: showEarlier }, `Show earlier events (${first})`),
    h("div", { role: "log", "aria-label": "Events" }, h("ol", { class: "timeline" }, events.slice(first).map((event) => {
      const [tone, title, detail] = describe(event, calls.get(event.seq));
      return h("li", { class: tone, "data-key": event.seq },
        h("strong", {}, title), h("time", { datetime: event.time, title: event.time }, `+${between(run.created, event.time)}`), h("div", {}, detail));
    }))));
}
