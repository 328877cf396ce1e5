// What became of each call, worked out from a run's timeline.

/**
 * A decision, and why the server did not carry out its call if the gate had allowed it.
 * @typedef {API.Decision & {refusal?: string}} Call
 */

/** Returns the calls by the seq of their decisions. @param {API.Event[]} events */
export function callsOf(events) {
  /** @type {Map<number, Call>} */
  const calls = new Map();
  let previous = 0;
  for (const { seq, type, decision, refuses, route, message } of events) {
    if (decision) calls.set((previous = seq), { ...decision });
    // A refusal that was stored under schema 1 has no route, and follows its decision.
    const refused = type === "refusal" && calls.get(refuses ?? (route ? 0 : previous));
    if (refused) refused.refusal = message;
  }
  return calls;
}

/** An ask has one decision when it waits and another when it is answered. This keeps only the last. @param {Call[]} calls */
export function settled(calls) {
  const answered = new Set();
  return calls.toReversed().filter(({ call, subject, file, line, outcome }) => {
    const key = JSON.stringify([call, subject, file, line]);
    if (outcome === "pending") return !answered.delete(key);
    answered.add(key);
    return true;
  }).reverse();
}
