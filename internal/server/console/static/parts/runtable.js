// A list of runs.

import { h } from "../dom.js";
import { between } from "../format.js";
import { runLink, table, time } from "./blocks.js";
import { stateBadge } from "./states.js";

/** @param {API.Run[]} runs */
export function runTable(runs) {
  return table("Runs", ["Run", "Agent", "Execution", "Safety verdict", "Cleanup", "Started", "Took"], runs.map((run) => ({
    key: run.id,
    cells: [
      runLink(run.id), h("a", { href: `#/agents/${run.agent}`, class: "quiet" }, run.agent_name),
      stateBadge("status", run.status), stateBadge("verdict", run.verdict), stateBadge("cleanup", run.cleanup),
      time(run.created), run.ended ? between(run.created, run.ended) : "—",
    ],
  })));
}
