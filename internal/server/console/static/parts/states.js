// The words and colours for each state that the server reports.

/** @import { Tone } from "./blocks.js" */
/** @import { Call } from "./calls.js" */
import { h } from "../dom.js";
import { badge, code } from "./blocks.js";

/** The tones, gravest first. @type {Tone[]} */
export const gravity = ["bad", "warn", "info", "good", "plain"];

/** @type {Record<"status" | "verdict" | "cleanup" | "grant" | "approval", Record<string, [Tone, string, string?]>>} */
const states = {
  status: {
    running: ["info", "Running", "The run has not ended."],
    waiting: ["warn", "Waiting", "A call needs a person's answer."],
    ok: ["good", "Finished", "It ran to its end."],
    error: ["bad", "Error", "The script failed."],
    syntax_error: ["bad", "Syntax error", "The script did not compile."],
    rejected: ["bad", "Rejected", "A refused call stopped it."],
    limit: ["bad", "Over a limit", "It used more than it may."],
    cancelled: ["plain", "Cancelled", "It was stopped before its end."],
    revoked: ["plain", "Revoked", "It was stopped. Earlier writes stay."],
    expired: ["plain", "Expired", "Its grant ran out of time."],
    crashed: ["bad", "Crashed", "Its worker or its server died."],
  },
  verdict: {
    clean: ["good", "Clean", "No call was refused, restricted or approved."],
    approved: ["info", "Approved", "A person allowed a call."],
    contained: ["warn", "Contained", "A call was refused or restricted."],
  },
  cleanup: {
    none: ["plain", "No worker", "It never had a worker."],
    pending: ["info", "Pending", "A worker still holds this run."],
    released: ["good", "Released", "Its worker is idle, with no authority."],
    verified: ["good", "Verified gone", "Its worker is known to be gone."],
    unknown: ["bad", "Unknown", "The server could not tell. Its worker may still be running."],
  },
  grant: { live: ["info", "Live"], ended: ["plain", "Ended"], revoked: ["plain", "Revoked"], expired: ["plain", "Expired"] },
  approval: { pending: ["warn", "Pending"], allowed: ["good", "Allowed"], denied: ["bad", "Denied"], expired: ["plain", "Expired"] },
};

/**
 * A state that this release does not know is shown by its name, and never as success.
 * @param {keyof typeof states} kind @param {string} state
 */
export function describeState(kind, state) {
  const [tone, label, meaning = ""] = states[kind][state] ?? ["warn", state];
  return { tone, label, meaning };
}

/** @param {keyof typeof states} kind @param {string} state */
export function stateBadge(kind, state) {
  const { tone, label, meaning } = describeState(kind, state);
  return Object.assign(badge(tone, label), { title: meaning });
}

/** Lists the states of a kind, each with its label. @param {keyof typeof states} kind */
export function stateNames(kind) {
  return Object.entries(states[kind]).map(([state, [, label]]) => [state, label]);
}

/** @param {API.Approval} approval */
export function approvalBadge({ status, refusal, request }) {
  return refusal ? badge("bad", request.later ? "Not all carried out" : "Not carried out") : stateBadge("approval", status);
}

/** Shows how a run went, whether it was safe and whether its worker is gone, each by itself. @param {API.Run} run */
export function runStates(run) {
  const names = /** @type {const} */ ([["status", "Execution"], ["verdict", "Safety verdict"], ["cleanup", "Cleanup"]]);
  return h("dl", { class: "states", "data-key": "states" }, names.map(([kind, name]) => {
    const { tone, label, meaning } = describeState(kind, run[kind]);
    return h("div", { class: tone, "data-state": kind }, h("dt", {}, name), h("dd", { class: "state" }, label), h("dd", { class: "muted" }, meaning));
  }));
}

/** @param {Call} call @returns {{tone: Tone, label: string}} */
export function outcomeOf({ outcome, action, fork, refusal }) {
  if (refusal) return { tone: "bad", label: "Not carried out" };
  if (outcome === "pending") return { tone: "warn", label: "Asked" };
  if (outcome !== "allowed") return { tone: "bad", label: "Refused" };
  if (fork?.selected === "Restrict") return { tone: "warn", label: "Restricted" };
  return action === "Ask" ? { tone: "info", label: "Approved" } : { tone: "good", label: "Allowed" };
}

/** Says what settled a call. @param {Call} call */
export function reasonOf({ fork, rule, answered_by, refusal }) {
  if (refusal) return refusal;
  const reasons = [];
  if (fork?.rebuilt) reasons.push(`guard ${fork.guard} rebuilt ${fork.rebuilt.join(", ")}`);
  else if (rule) reasons.push(`rule: ${rule}`);
  if (answered_by) reasons.push(`answered by ${answered_by}`);
  return reasons.join(" · ");
}

/** @param {string} sensitivity @returns {Tone} */
export function sensitivityTone(sensitivity) {
  return sensitivity === "None" ? "plain" : sensitivity === "Elevated" ? "warn" : "bad";
}

/** @param {API.Origin} origin */
export function originLabel({ kind, origin, sensitivity }) {
  return h("span", {}, `${kind} `, code(origin), " ", badge(sensitivityTone(sensitivity), sensitivity === "None" ? "Not sensitive" : sensitivity));
}

/** Words what a call could do at its worst. @param {API.Profile} profile */
export function riskOf({ tags, reversible }) {
  const undo = reversible === "No" ? ["irreversible"] : reversible === "Depends" ? ["possibly irreversible"] : [];
  return [...(tags ?? []), ...undo].join(", ");
}
