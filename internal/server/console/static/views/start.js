// Starting a run, with the actions and tools that it is granted.

import { allPages, get, newKey, send } from "../api.js";
import { h } from "../dom.js";
import { Draft } from "../drafts.js";
import { code, muted } from "../parts/blocks.js";
import { editor, field, nameInput, setValue } from "../parts/field.js";
import { draftForm } from "../parts/form.js";

/** @type {[string, number][]} */
const lifetimes = [["1 hour", 3600], ["5 minutes", 300], ["1 day", 86400]];

/** @param {HTMLInputElement[]} boxes */
function ticked(boxes) {
  return boxes.filter((box) => box.checked).map((box) => box.value);
}

/** @param {API.Resource} resource @param {API.Run | undefined} model The run that this one is made from. */
function grantChoice({ name, version, actions }, model) {
  const had = model?.grant.resources.find((granted) => granted.name === name)?.actions;
  const boxes = Object.keys(actions).map((action) => h("input", { type: "checkbox", name: `resources/${name}`, value: action, checked: had?.includes(action) }));
  return {
    granted: () => ({ name, actions: ticked(boxes) }),
    element: h("fieldset", { class: "choices" },
      h("legend", {}, name, h("span", { class: "muted" }, ` at version ${version}`)),
      boxes.map((box) => h("label", {}, box, code(box.value), h("span", { class: "muted" }, actions[box.value])))),
  };
}

/** @param {string[]} servers @param {string[]} had */
function toolChoice(servers, had = []) {
  const boxes = [...new Set([...servers.map((server) => `${server}/*`), ...had])].map((value) => h("input", { type: "checkbox", name: "tools", value, checked: had.includes(value) }));
  return {
    granted: () => ticked(boxes),
    element: boxes.length > 0 && h("fieldset", { class: "stack" }, h("legend", {}, "Granted MCP tools"),
      h("div", { class: "choices" }, boxes.map((box) => h("label", {}, box, code(box.value))))),
  };
}

/** Offers the agents and a new one. The playground's has a policy for its own sample, so it is never the default. @param {API.Agent[]} agents @param {string} wanted */
function agentChoice(agents, wanted) {
  const first = wanted || agents.find((agent) => agent.name !== "playground")?.id;
  const select = h("select", { name: "agent" },
    h("option", { value: "" }, "A new agent"), agents.map(({ id, name }) => h("option", { value: id, selected: id === first }, name)));
  const name = Object.assign(nameInput(""), { value: agents.some((agent) => agent.name === "assistant") ? "" : "assistant" });
  const naming = field("Its name", name, "It gets the standard policy, with its workspace granted.");
  const draw = () => (naming.hidden = name.disabled = select.value !== "");
  select.addEventListener("change", draw);
  draw();
  return {
    elements: [field("Agent", select), naming],
    /** Returns the agent's id, after adding the agent if it is new. */
    async chosen() {
      if (!select.value) {
        const added = /** @type {API.Agent} */ (await send("POST", "/v1/agents", { name: name.value }));
        select.append(h("option", { value: added.id }, added.name));
        setValue(select, added.id);
      }
      return select.value;
    },
  };
}

/** @param {import("../page.js").Page} page @param {string} agentId The agent to offer first. */
export function startView(page, agentId) {
  page.describe("Start a run", "The script keeps its agent's variables, and gets only the authority that you grant here.");
  page.keepFresh(async () => {
    if (page.body.hasChildNodes()) return Infinity;
    const [agentPages, resourcePages, { servers }, model] = await Promise.all([
      allPages((after) => get("/v1/agents", page.signal, { after })),
      allPages((after) => get("/v1/resources", page.signal, { after })),
      get("/v1/servers", page.signal),
      page.query.from ? get(`/v1/runs/${encodeURIComponent(page.query.from)}`, page.signal) : undefined,
    ]);
    const agent = agentChoice(agentPages.flatMap((p) => p.agents), agentId);
    const script = editor({ name: "code", rows: 12, required: true, placeholder: 'puts "Hello"' }, model?.code);
    const lifetime = h("select", { name: "lifetime" }, lifetimes.map(([text, value]) => h("option", { value }, text)));
    const choices = resourcePages.flatMap((p) => p.resources).map((resource) => grantChoice(resource, model));
    const tools = toolChoice(servers, model?.grant.tools);
    // The key is part of the draft, so that a retry finds the run even after a reload. An edit makes it another start.
    const key = h("input", { type: "hidden", name: "key", value: newKey() });

    const draft = new Draft(page.address());
    const start = async () => {
      const id = await agent.chosen();
      draft.write(element);
      const run = /** @type {API.Run} */ (await send("POST", `/v1/agents/${id}/runs`, {
        code: script.value,
        expires_in: Number(lifetime.value),
        resources: choices.map((choice) => choice.granted()).filter(({ actions }) => actions.length),
        tools: tools.granted(),
      }, { "Idempotency-Key": key.value }));
      page.go(`#/runs/${run.id}`);
    };
    const element = draftForm(draft, "Start the run", start, key, agent.elements,
      field("Ruby script", script, ["Call a granted action as in ", code('Resources.update_service("service", replicas: 2)'), "."]),
      h("fieldset", { class: "stack" }, h("legend", {}, "Granted actions"),
        choices.length ? choices.map((choice) => choice.element) : muted("You have no resources to grant. ", h("a", { href: "#/resources" }, "Add one"), ".")),
      tools.element,
      field("The grant expires in", lifetime));
    element.addEventListener("input", () => (key.value = newKey()), { capture: true });
    page.body.replaceChildren(h("div", { class: "card measured" }, element));
    return Infinity;
  });
}
