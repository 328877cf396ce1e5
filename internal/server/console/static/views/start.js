// Starting a run, with the actions that it is granted.

import { get, send } from "../api.js";
import { h } from "../dom.js";
import { buttonLink, code, empty, muted } from "../parts/blocks.js";
import { editor, field, form } from "../parts/form.js";

/** @type {[string, number][]} */
const lifetimes = [["1 hour", 3600], ["5 minutes", 300], ["1 day", 86400]];

/** @param {API.Resource} resource */
function grantChoice({ name, version, actions }) {
  const boxes = Object.keys(actions).map((action) => h("input", { type: "checkbox", name, value: action }));
  return {
    granted: () => ({ name, actions: boxes.filter((box) => box.checked).map((box) => box.value) }),
    element: h("fieldset", { class: "choices" },
      h("legend", {}, name, h("span", { class: "muted" }, ` at version ${version}`)),
      boxes.map((box) => h("label", {}, box, code(box.value), h("span", { class: "muted" }, actions[box.value])))),
  };
}

/** @param {import("../page.js").Page} page @param {string} agentId The agent to offer first. */
export function startView(page, agentId) {
  page.describe("Start a run", "The script keeps its agent's variables, and gets only the authority that you grant here.");
  page.keepFresh(async () => {
    const [{ agents }, { resources }] = await Promise.all([get("/v1/agents", page.signal), get("/v1/resources", page.signal)]);
    if (!agents.length) {
      page.body.replaceChildren(h("div", { class: "card" },
        empty("A run needs an agent", "An agent has the workspace, the policy and the interpreter that a script runs in.", buttonLink("#/agents", "Add an agent", "primary"))));
      return Infinity;
    }
    if (page.body.querySelector("form")) return Infinity;

    const agent = h("select", { name: "agent" }, agents.map(({ id, name }) => h("option", { value: id, selected: id === agentId }, name)));
    const script = editor({ name: "code", rows: 12, required: true, placeholder: 'puts "Hello"' });
    const lifetime = h("select", { name: "lifetime" }, lifetimes.map(([text, value]) => h("option", { value }, text)));
    const choices = resources.map(grantChoice);
    const start = async () => {
      const run = /** @type {API.Run} */ (await send("POST", `/v1/agents/${agent.value}/runs`, {
        code: script.value,
        expires_in: Number(lifetime.value),
        resources: choices.map((choice) => choice.granted()).filter(({ actions }) => actions.length),
      }));
      page.go(`#/runs/${run.id}`);
    };
    page.body.replaceChildren(h("div", { class: "card measured" }, form("Start the run", start,
      field("Agent", agent),
      field("Ruby script", script, ["Call a granted action as in ", code('Resources.update_service("service", replicas: 2)'), "."]),
      h("fieldset", { class: "stack" }, h("legend", {}, "Granted actions"),
        choices.length ? choices.map((choice) => choice.element) : muted("You have no resources to grant. ", h("a", { href: "#/resources" }, "Add one"), ".")),
      field("The grant expires in", lifetime))));
    return Infinity;
  });
}
