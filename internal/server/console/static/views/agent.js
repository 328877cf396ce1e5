// One agent: its runs, its control label, its files and the versions of its policy.

import { get, send } from "../api.js";
import { h, update } from "../dom.js";
import { announce } from "../feedback.js";
import { count, moment } from "../format.js";
import { buttonLink, card, code, disclosure, muted, notice, runLink, table, verbatim } from "../parts/blocks.js";
import { editor, field, setValue } from "../parts/field.js";
import { form, removalForm, versionForm } from "../parts/form.js";
import { pager, pageSize } from "../parts/pager.js";
import { runTable } from "../parts/runtable.js";
import { originLabel } from "../parts/states.js";

const recentRuns = 10, versionsPerPage = 10;

/** @param {API.Policy[]} policies @param {number} inForce */
function versionList(policies, inForce) {
  return policies.map((p) => h("details", { "data-key": p.version, open: p.version === inForce },
    h("summary", {}, `Version ${p.version}`, h("span", { class: "muted" }, ` · ${moment(p.created)}`, p.version === inForce && " · in force")),
    verbatim(`Version ${p.version}`, p.policy)));
}

/** @param {API.Origin[]} origins */
function controlLabel(origins) {
  if (!origins.length) return muted("Empty. No labelled data decided what its finished runs did.");
  return [
    muted("These origins have decided what its scripts did, so every later call is judged with them."),
    h("ul", { class: "stack tight" }, origins.map((origin) => h("li", {}, originLabel(origin)))),
  ];
}

/** @param {API.File[]} files */
function fileTable(files) {
  if (!files.length) return muted("There are no files here.");
  return table("Files", ["Path", "Size"], files.map(({ path, size }) => ({ key: path, cells: [code(path), count(size, "byte")] })));
}

/** @param {import("../page.js").Page} page @param {string} id */
export function agentView(page, id) {
  page.describe("Agent");
  const runs = h("div"), control = h("div", { class: "stack" }), versions = h("div", { class: "stack" }), warnings = h("div", { role: "status" });
  const policy = editor({ name: "policy", rows: 14, required: true });
  const reason = h("input", { name: "reason", required: true, autocomplete: "off" });
  const files = h("div", { class: "stack" });
  let name = "", listedAfter = "";
  /** @type {API.Policy | undefined} */
  let inForce;

  const edit = versionForm(page.path, "Write a new version", async (version) => {
    const agent = /** @type {API.Agent} */ (await send("POST", `/v1/agents/${id}/policies`, { policy: policy.value, version }).finally(refresh));
    announce(`The policy is at version ${agent.policy_version}`);
  }, field("Policy", policy, "Saving keeps the agent's variables and labels."));
  const reset = async () => {
    await send("POST", `/v1/agents/${id}/reset`, { reason: reason.value });
    reason.value = "";
    announce("The agent was reset");
    refresh();
  };
  const remove = async () => {
    await send("DELETE", `/v1/agents/${id}`);
    page.go("#/agents");
  };
  const layout = [runs, h("div", { class: "columns" },
    card("Policy", "", versions, edit.element, warnings),
    h("div", { class: "stack" },
      card("Control label", "", control, disclosure("Start a new conversation", form("Reset the agent", reset,
        field("Reason", reason, "A reset clears its variables and labels and keeps its files. The reason goes in the audit log.")))),
      card("Workspace", "", files),
      h("div", { class: "card" }, disclosure("Remove this agent", removalForm("agent", "Its policies, files and variables are erased. Its runs stay.", remove, () => name)))))];

  const refresh = page.keepFresh(async () => {
    const agent = await get(`/v1/agents/${id}`, page.signal);
    const recent = await get("/v1/runs", page.signal, { agent: id, limit: recentRuns });
    if (agent.policy_version !== inForce?.version) {
      const list = await get(`/v1/agents/${id}/policies`, page.signal, { before: page.query.before, limit: versionsPerPage });
      inForce = (page.query.before ? await get(`/v1/agents/${id}/policies`, page.signal, { limit: 1 }) : list).policies[0];
      update(versions, versionList(list.policies, agent.policy_version), pager(page, "before", list));
    }
    // Listing reads the whole workspace, so it is repeated only when a run has begun or ended.
    const latest = `${recent.runs[0]?.id} ${agent.run}`;
    if (latest !== listedAfter) {
      const list = await get(`/v1/agents/${id}/files`, page.signal, { after: page.query.after, limit: pageSize });
      update(files, fileTable(list.files), pager(page, "after", list));
      listedAfter = latest;
    }
    if (inForce) edit.follow(inForce.version, () => setValue(policy, inForce?.policy ?? ""));
    name = agent.name;
    page.describe(`Agent ${name}`, agent.run ? ["Busy with run ", runLink(agent.run)] : "Idle");
    update(page.actions, buttonLink(`#/runs/new/${id}`, "Start a run", "primary"));
    update(runs, card("Recent runs", recent.next && [`The latest ${recentRuns} · `, h("a", { href: `#/runs?agent=${name}` }, "All its runs")],
      recent.runs.length ? runTable(recent.runs) : muted("It has no runs.")));
    update(warnings, agent.warnings && notice("warn", "This policy asks for more than the server gives", agent.warnings.map((text) => h("p", {}, text))));
    update(control, controlLabel(agent.control));
    if (!runs.isConnected) page.body.append(...layout);
  });
}
