// One agent: its runs, its control label and the versions of its policy.

import { get, send } from "../api.js";
import { h, update } from "../dom.js";
import { announce } from "../feedback.js";
import { moment } from "../format.js";
import { buttonLink, card, disclosure, muted, runLink, verbatim } from "../parts/blocks.js";
import { editor, field, form } from "../parts/form.js";
import { runTable } from "../parts/runtable.js";
import { originLabel } from "../parts/states.js";

const recentRuns = 10;

/** @param {import("../page.js").Page} page @param {string} id */
export function agentView(page, id) {
  page.describe("Agent");
  const runs = h("div"), control = h("div", { class: "stack" }), versions = h("div", { class: "stack" });
  const policy = editor({ name: "policy", rows: 14, required: true });
  const reason = h("input", { name: "reason", required: true, autocomplete: "off" });

  const save = async () => {
    const agent = /** @type {API.Agent} */ (await send("POST", `/v1/agents/${id}/policies`, { policy: policy.value }));
    announce(`The policy is at version ${agent.policy_version}`);
    refresh();
  };
  const reset = async () => {
    await send("POST", `/v1/agents/${id}/reset`, { reason: reason.value });
    reason.value = "";
    announce("The agent was reset");
    refresh();
  };
  const layout = [runs, h("div", { class: "columns" },
    card("Policy", "", versions, disclosure("Write a new version", form("Save the new version", save,
      field("Policy", policy, "Saving clears the agent's variables and keeps its labels.")))),
    card("Control label", "", control, disclosure("Start a new conversation", form("Reset the agent", reset,
      field("Reason", reason, "A reset clears its variables and labels and keeps its files. The reason goes in the audit log.")))))];

  let version = -1;
  const refresh = page.keepFresh(async () => {
    const agent = await get(`/v1/agents/${id}`, page.signal);
    const recent = (await get("/v1/runs", page.signal, { agent: id, limit: recentRuns })).runs;
    if (agent.policy_version !== version) {
      const { policies } = await get(`/v1/agents/${id}/policies`, page.signal);
      version = agent.policy_version;
      policy.value ||= policies[0]?.policy ?? "";
      update(versions, policies.map((p) => h("details", { "data-key": p.version, open: p.version === version },
        h("summary", {}, `Version ${p.version}`, h("span", { class: "muted" }, ` · ${moment(p.created)}`, p.version === version && " · in force")),
        verbatim(`Version ${p.version}`, p.policy))));
    }
    page.describe(`Agent ${agent.name}`, agent.run ? ["Busy with run ", runLink(agent.run)] : "Idle");
    update(page.actions, buttonLink(`#/runs/new/${id}`, "Start a run", "primary"));
    update(runs, card("Recent runs", "", recent.length ? runTable(recent) : muted("It has not run yet.")));
    update(control, agent.control.length
      ? [muted("These origins have decided what its scripts did, so every later call is judged with them."),
        h("ul", { class: "stack tight" }, agent.control.map((origin) => h("li", {}, originLabel(origin))))]
      : muted("Empty. No labelled data decided what its finished runs did."));
    if (!runs.isConnected) page.body.append(...layout);
  });
}
