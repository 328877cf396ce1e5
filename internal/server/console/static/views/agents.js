// The owner's agents, and adding one.

import { get, send } from "../api.js";
import { h, update } from "../dom.js";
import { Draft } from "../drafts.js";
import { count } from "../format.js";
import { card, empty, runLink, table, time } from "../parts/blocks.js";
import { editor, field, nameInput } from "../parts/field.js";
import { draftForm } from "../parts/form.js";
import { pager, pageSize } from "../parts/pager.js";

/** @param {import("../page.js").Page} page */
export function agentsView(page) {
  page.describe("Agents", "An agent has a workspace, a versioned policy and an interpreter that lasts across runs.");
  const list = h("div", { class: "stack" });
  const name = nameInput("deployer");
  const policy = editor({ name: "policy", rows: 6 });
  const add = async () => {
    const agent = /** @type {API.Agent} */ (await send("POST", "/v1/agents", { name: name.value, policy: policy.value.trim() ? policy.value : undefined }));
    page.go(`#/agents/${agent.id}`);
  };
  page.body.append(h("div", { class: "columns" }, list, card("Add an agent", "", draftForm(new Draft(page.path), "Add the agent", add,
    field("Name", name),
    field("Policy (optional)", policy, "YAML or JSON. Without one it gets the standard policy, with its workspace granted.")))));

  page.keepFresh(async () => {
    const { agents, next } = await get("/v1/agents", page.signal, { after: page.query.after, limit: pageSize });
    update(list, h("div", { class: "card" }, agents.length
      ? table("Agents", ["Agent", "Present run", "Policy", "Control label", "Added"], agents.map((agent) => ({
        key: agent.id,
        cells: [
          h("a", { href: `#/agents/${agent.id}` }, agent.name), agent.run ? runLink(agent.run) : "Idle", `Version ${agent.policy_version}`,
          agent.control.length ? count(agent.control.length, "origin") : "Empty", time(agent.created),
        ],
      })))
      : empty("No agents yet", "Add one by giving it a name. Then you can start its first run.")), pager(page, "after", { next }));
  });
}
