// One run, followed as it happens.

import { get, send } from "../api.js";
import { h, update } from "../dom.js";
import { action, announce } from "../feedback.js";
import { between, count, shortId } from "../format.js";
import { approvalCard } from "../parts/approval.js";
import { card, code, facts, muted, notice, resourceLink, time, verbatim } from "../parts/blocks.js";
import { flowCard } from "../parts/flow.js";
import { choiceOf, futures } from "../parts/futures.js";
import { scriptCard } from "../parts/script.js";
import { describeState, runStates, stateBadge } from "../parts/states.js";
import { timelineCard } from "../parts/timeline.js";
import { recountApprovals } from "../parts/waiting.js";

const eventsPerRequest = 1000, eventsPerScreen = 200, maxForks = 5;
const longPollSeconds = 20;
// The rest between polls, which keeps a talkative script from using up the owner's rate limit.
const busyMillis = 250, idleMillis = 2000;

/** @param {API.Run} run @param {API.Event[]} events */
function outputCard({ result, ended, code: script }, events) {
  if (!script) return card("Output", "", muted("This run has no script. It lends its token to calls over HTTP."));
  /** A run that was killed has no result, but its output so far is in the timeline. @param {"stdout" | "stderr"} stream */
  const text = (stream) => result?.[stream] || events.filter((e) => e.type === "output" && (e.stream ?? "stdout") === stream).map((e) => e.message).join("");
  const stdout = text("stdout"), stderr = text("stderr"), error = result?.error;
  const value = result?.value == null ? "" : JSON.stringify(result.value, null, 2);
  return card("Output", "",
    stdout ? verbatim("Standard output", stdout) : muted(ended ? "It printed nothing." : "Nothing printed yet."),
    stderr && [h("h3", {}, "Standard error"), verbatim("Standard error", stderr)],
    value && [h("h3", {}, "Value"), verbatim("Value", value)],
    error && notice("bad", (error.class || error.code) + (error.line ? ` at line ${error.line}` : ""), h("p", {}, error.message), error.hint && h("p", {}, error.hint)),
    result?.withheld && muted("Some details are withheld, because they depend on data that the policy keeps from the output."));
}

/** @param {API.Run} run */
function grantCard({ grant, worker, trace_id, policy_version, id }) {
  const identifier = (/** @type {string} */ text) => h("code", { class: "id" }, text);
  return card("Grant", stateBadge("grant", grant.state),
    grant.resources.length
      ? h("ul", { class: "granted" }, grant.resources.map(({ name, actions, version }) => h("li", { "data-key": name },
        resourceLink(name), h("span", { class: "muted" }, ` at version ${version}`), h("div", { class: "chips" }, actions.map(code)))))
      : muted("It names no resources."),
    facts({
      Expiry: time(grant.expires),
      Policy: `Version ${policy_version}`,
      Worker: worker && `Process ${worker.pid}`,
      Instance: worker && identifier(worker.instance),
      Confinement: worker?.confinement,
      Run: identifier(id),
      Trace: identifier(trace_id),
    }));
}

/** @param {API.Decision[]} decisions */
function futureCards(decisions) {
  const guarded = decisions.flatMap(({ call, line, fork }) => (fork ? [{ call, line, fork }] : []));
  return [
    guarded.length > maxForks && muted(`These are the last ${maxForks} of ${count(guarded.length, "guarded call")}.`),
    guarded.slice(-maxForks).map(({ call, line, fork }) => card(`Four futures of ${call}${line ? `, line ${line}` : ""}`, choiceOf(fork), futures(fork))),
  ];
}

/** @param {API.Run} run */
function spoken(run) {
  return `${describeState("status", run.status).label}. Verdict: ${describeState("verdict", run.verdict).label}. Cleanup: ${describeState("cleanup", run.cleanup).label}.`;
}

/** @param {import("../page.js").Page} page @param {string} id */
export function runView(page, id) {
  /** @type {API.Run | undefined} */ let run;
  /** @type {API.Approval | undefined} */ let approval;
  /** @type {API.Event[]} */ const events = [];
  let shown = eventsPerScreen;

  const revoke = action("The revocation is not confirmed", async () => {
    const revoked = /** @type {API.Run} */ (await send("POST", `/v1/runs/${id}/revoke`));
    recountApprovals();
    draw(revoked);
  });

  /** @param {API.Run | undefined} [latest] */
  function draw(latest = run) {
    if (!latest || page.signal.aborted) return;
    if (run && spoken(run) !== spoken(latest)) announce(spoken(latest));
    run = latest;
    const decisions = events.flatMap((event) => event.decision ?? []);
    page.describe(`Run ${shortId(id)}`, [
      "Agent ", h("a", { href: `#/agents/${run.agent}` }, run.agent_name), " · started ", time(run.created), run.ended && ` · took ${between(run.created, run.ended)}`,
    ]);
    update(page.actions, !run.ended && h("button", { type: "button", class: "danger", onclick: revoke }, "Revoke"));
    update(page.body,
      runStates(run),
      approval && approval.id === run.approval && approvalCard(approval, (answered) => { approval = answered; draw(); }),
      futureCards(decisions),
      h("div", { class: "columns", "data-key": "columns" },
        h("div", { class: "stack" }, scriptCard(run, decisions), flowCard(decisions), outputCard(run, events)),
        h("div", { class: "stack" },
          timelineCard(run, events, Math.max(0, events.length - shown), () => { shown += eventsPerScreen; draw(); }),
          grantCard(run))));
  }

  page.describe(`Run ${shortId(id)}`);
  page.keepFresh(async () => {
    const query = { after: events.at(-1)?.seq, limit: eventsPerRequest, wait: run && longPollSeconds };
    const fresh = (await get(`/v1/runs/${id}/events`, page.signal, query)).events;
    // The events are kept only once the run is read too, or a failure here would leave
    // the next poll waiting for events that it has already had.
    const latest = await get(`/v1/runs/${id}`, page.signal);
    if (latest.approval) approval = await get(`/v1/approvals/${latest.approval}`, page.signal);
    if (latest.approval !== run?.approval) recountApprovals();
    events.push(...fresh);
    draw(latest);
    return fresh.length ? busyMillis : idleMillis;
  });
}
