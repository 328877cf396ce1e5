// The owner's protected resources, the oracle's report on them, and adding one.

import { get, parseExactly, send } from "../api.js";
import { h, update } from "../dom.js";
import { action, messageOf } from "../feedback.js";
import { count, moment } from "../format.js";
import { badge, card, code, empty, muted, notice, resourceLink, table } from "../parts/blocks.js";
import { editor, field, form, nameInput } from "../parts/form.js";

const exampleActions = { read_service: "read", update_service: "merge", delete_service: "delete" };

/** @param {string} name @param {HTMLTextAreaElement} control @returns {unknown} */
function parseField(name, control) {
  try {
    return parseExactly(control.value);
  } catch (error) {
    control.focus();
    throw new Error(`${name} must be JSON. ${messageOf(error)}`);
  }
}

/** @param {API.Oracle} oracle */
function oracleReport({ agrees, resources, receipts, differences }) {
  const checked = `It rebuilt ${count(resources, "resource")} from ${count(receipts, "receipt")} at ${moment(new Date().toISOString())}.`;
  return agrees
    ? notice("good", "The oracle agrees", checked)
    : notice("bad", "The oracle disagrees", checked, h("ul", {}, differences.map((d) => h("li", {}, resourceLink(d.resource), `: ${d.message}`))));
}

/** @param {import("../page.js").Page} page */
export function resourcesView(page) {
  page.describe("Resources", "Versioned documents that a run can change only through the actions in its grant.");
  const list = h("div");
  const report = h("div", { role: "status" });
  const name = nameInput("service");
  const content = editor({ name: "document", rows: 4, required: true }, JSON.stringify({ replicas: 1 }, null, 2));
  const actions = editor({ name: "actions", rows: 6, required: true }, JSON.stringify(exampleActions, null, 2));

  const consult = async () => update(report, oracleReport(await get("/v1/oracle")));
  const add = async () => {
    const body = { document: parseField("The document", content), actions: parseField("The actions", actions) };
    // The same request would replace a resource that exists.
    if ((await get("/v1/resources")).resources.some((r) => r.name === name.value)) throw new Error(`You already have a resource named ${name.value}.`);
    await send("PUT", `/v1/resources/${name.value}`, body);
    page.go(`#/resources/${name.value}`);
  };
  page.body.append(h("div", { class: "columns" },
    h("div", { class: "stack" }, list, card("Oracle", h("button", { type: "button", onclick: action("The oracle gave no report", consult) }, "Check again"),
      muted("The oracle rebuilds every resource from its receipts, and compares that with the real one."), report)),
    card("Add a resource", "", form("Add the resource", add,
      field("Name", name),
      field("Document", content),
      field("Actions", actions, "Each has one effect: read, merge, replace, append or delete.")))));

  page.keepFresh(async () => {
    const { resources } = await get("/v1/resources", page.signal);
    update(list, h("div", { class: "card" }, resources.length
      ? table("Resources", ["Resource", "Version", "Actions"], resources.map((r) => ({
        key: r.name,
        cells: [[resourceLink(r.name), " ", !r.document && badge("bad", "Deleted")], r.version, h("div", { class: "chips" }, Object.keys(r.actions).map(code))],
      })))
      : empty("No resources yet", "Add one, then grant some of its actions when you start a run.")));
    if (!report.hasChildNodes()) await consult(); // it reads every receipt, so it is not repeated unasked
  });
}
