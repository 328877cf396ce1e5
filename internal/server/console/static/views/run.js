// One run, followed as it happens.

/** @import { Call } from "../parts/calls.js" */
import { get, send } from "../api.js";
import { h, update } from "../dom.js";
import { action, announce } from "../feedback.js";
import { between, count, placeOf, shortId } from "../format.js";
import { buttonLink, card, code, facts, muted, notice, resourceLink, time, verbatim } from "../parts/blocks.js";
import { callsOf, settled } from "../parts/calls.js";
import { flowCard } from "../parts/flow.js";
import { choiceOf, futures } from "../parts/futures.js";
import { Queue } from "../parts/queue.js";
import { scriptCard } from "../parts/script.js";
import { describeState, runStates, stateBadge } from "../parts/states.js";
import { timelineCard } from "../parts/timeline.js";
import { recountApprovals } from "../parts/waiting.js";

const eventsPerRequest = 1000, eventsPerScreen = 200, maxForks = 5;
const longPollSeconds = 8;
// The rest between polls, which keeps a talkative script from using up the owner's rate limit.
const busyMillis = 250, idleMillis = 2000;

/** @param {API.Run} run @param {API.Event[]} events */
function outputCard({ result, ended, script }, events) {
  if (!script) return card("Output", "", muted("This run has no script. It lends its token to calls over HTTP."));
  /** A run that was killed has no result, but its output so far is in the timeline. @param {"stdout" | "stderr"} stream */
  const text = (stream) => result?.[stream] || events.filter((e) => e.type === "output" && (e.stream ?? "stdout") === stream).map((e) => e.message).join("");
  const stdout = text("stdout"), stderr = text("stderr"), error = result?.error;
  const value = result?.value == null ? "" : JSON.stringify(result.value, null, 2);
  return card("Output", "",
    stdout ? verbatim("Standard output", stdout) : muted(ended ? "It printed nothing." : "Nothing printed yet."),
    !result && events.some((e) => e.type === "cut") && notice("warn", "This is only the start of the output", ended ? "The rest was lost when the run was stopped." : "The rest appears when the run ends."),
    stderr && [h("h3", {}, "Standard error"), verbatim("Standard error", stderr)],
    value && [h("h3", {}, "Value"), verbatim("Value", value)],
    error?.not_started && notice("info", "Nothing ran", "The script would have changed something and then failed, so it was not started."),
    error && [error, ...(error.others ?? [])].map((e) =>
      notice("bad", (e.class || e.code) + (e.line ? ` at ${placeOf(e, script)}` : ""), h("p", {}, e.message), e.hint && h("p", {}, e.hint))),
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
      Tools: grant.tools && h("div", { class: "chips" }, grant.tools.map(code)),
      Expiry: time(grant.expires),
      Policy: `Version ${policy_version}`,
      Worker: worker && `Process ${worker.pid}`,
      Instance: worker && identifier(worker.instance),
      Confinement: worker?.confinement,
      Run: identifier(id),
      Trace: identifier(trace_id),
    }));
}

/** @param {Call[]} calls @param {string | undefined} script */
function futureCards(calls, script) {
  const guarded = calls.flatMap((c) => (c.fork ? [{ call: c.call, place: placeOf(c, script), fork: c.fork }] : []));
  return [
    guarded.length > maxForks && muted(`These are the last ${maxForks} of ${count(guarded.length, "guarded call")}.`),
    guarded.slice(-maxForks).map(({ call, place, fork }) => card(`Four futures of ${call}${place && `, ${place}`}`, choiceOf(fork), futures(fork))),
  ];
}

/** @param {API.Run} run */
function spoken(run) {
  return `${describeState("status", run.status).label}. Verdict: ${describeState("verdict", run.verdict).label}. Cleanup: ${describeState("cleanup", run.cleanup).label}.`;
}

/** @param {import("../page.js").Page} page @param {string} id */
export function runView(page, id) {
  /** @type {API.Run | undefined} */ let run;
  const queue = new Queue({ run: id });
  /** @type {API.Event[]} */ const events = [];
  let shown = eventsPerScreen;
  // The run may have changed between its reading and that of the events.
  let behind = false;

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
    const bySeq = callsOf(events), calls = settled([...bySeq.values()]);
    // A guard's futures hold no values, so they are read after what the script says it was doing.
    const output = outputCard(run, events), guarded = calls.some((call) => call.fork);
    page.describe(`Run ${shortId(id)}`, [
      "Agent ", h("a", { href: `#/agents/${run.agent}` }, run.agent_name), " · started ", time(run.created), run.ended && ` · took ${between(run.created, run.ended)}`,
    ]);
    update(page.actions,
      run.code && buttonLink(`#/runs/new/${run.agent}?from=${id}`, "Edit and run again"),
      !run.ended && h("button", { type: "button", class: "danger", onclick: revoke }, "Revoke"));
    update(page.body,
      runStates(run),
      queue.cards(() => draw()),
      guarded && output,
      futureCards(calls, run.script),
      h("div", { class: "columns", "data-key": "columns" },
        h("div", { class: "stack" }, scriptCard(run, calls), flowCard(calls, run.script), !guarded && output),
        h("div", { class: "stack" },
          timelineCard(run, events, bySeq, Math.max(0, events.length - shown), () => { shown += eventsPerScreen; draw(); }),
          grantCard(run))));
  }

  page.describe(`Run ${shortId(id)}`);
  page.keepFresh(async () => {
    const after = events.at(-1)?.seq;
    if (run && !behind) await get(`/v1/runs/${id}/events`, page.signal, { after, limit: 1, wait: longPollSeconds });
    // The run is read first, so that its state is never shown without the events that led to it.
    const latest = await get(`/v1/runs/${id}`, page.signal);
    const { events: fresh, next } = await get(`/v1/runs/${id}/events`, page.signal, { after, limit: eventsPerRequest });
    if (fresh.some((event) => event.approval)) {
      await queue.refresh(page.signal);
      recountApprovals();
    }
    events.push(...fresh);
    behind = fresh.length > 0;
    draw(latest);
    return next ? 0 : fresh.length ? busyMillis : idleMillis;
  });
}
