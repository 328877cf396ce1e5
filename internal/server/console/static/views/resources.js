// The owner's protected resources, the oracle's report on them, and adding one.

import { get, send } from "../api.js";
import { h, update } from "../dom.js";
import { Draft } from "../drafts.js";
import { action } from "../feedback.js";
import { count, moment } from "../format.js";
import { badge, card, code, empty, muted, notice, resourceLink, table } from "../parts/blocks.js";
import { resourceFields } from "../parts/document.js";
import { field, nameInput } from "../parts/field.js";
import { draftForm } from "../parts/form.js";
import { pager, pageSize } from "../parts/pager.js";

const exampleActions = { read_service: "read", update_service: "merge", delete_service: "delete" };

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
  const list = h("div", { class: "stack" });
  const report = h("div", { role: "status" });
  const name = nameInput("service");
  const fields = resourceFields(4);
  fields.fill({ document: { replicas: 1 }, actions: exampleActions });

  const consult = async () => update(report, oracleReport(await get("/v1/oracle")));
  const add = async () => {
    await send("PUT", `/v1/resources/${name.value}`, fields.body(), { "If-None-Match": "*" });
    page.go(`#/resources/${name.value}`);
  };
  page.body.append(h("div", { class: "columns" },
    h("div", { class: "stack" }, list, card("Oracle", h("button", { type: "button", onclick: action("The oracle gave no report", consult) }, "Check again"),
      muted("The oracle rebuilds every resource from its receipts, and compares that with the real one."), report)),
    card("Add a resource", "", draftForm(new Draft(page.path), "Add the resource", add, field("Name", name), fields.elements))));

  page.keepFresh(async () => {
    const { resources, next } = await get("/v1/resources", page.signal, { after: page.query.after, limit: pageSize });
    update(list, h("div", { class: "card" }, resources.length
      ? table("Resources", ["Resource", "Version", "Actions"], resources.map((r) => ({
        key: r.name,
        cells: [[resourceLink(r.name), " ", !r.document && badge("bad", "Deleted")], r.version, h("div", { class: "chips" }, Object.keys(r.actions).map(code))],
      })))
      : empty("No resources yet", "Add one, then grant some of its actions when you start a run.")), pager(page, "after", { next }));
    if (!report.hasChildNodes()) await consult(); // it reads every receipt, so it is not repeated unasked
  });
}
