// The server's owners, for its operator.

import { get, send } from "../api.js";
import { h, update } from "../dom.js";
import { announce } from "../feedback.js";
import { card, code, notice, table } from "../parts/blocks.js";
import { field, nameInput } from "../parts/field.js";
import { form, removalForm } from "../parts/form.js";
import { pager, pageSize } from "../parts/pager.js";

/** @param {import("../page.js").Page} page */
export function ownersView(page) {
  page.describe("Owners", "Each owner sees only its own agents, runs, resources and log.");
  const list = h("div", { class: "stack" }), added = h("div", { role: "status" }), name = nameInput("alice");
  const add = async () => {
    const { owner, token } = /** @type {{owner: API.Owner, token: string}} */ (await send("POST", "/v1/owners", { name: name.value }));
    update(added, notice("good", `The token of ${owner.name}, which is shown only now`, code(token)));
    name.value = "";
    refresh();
  };
  const remove = async (/** @type {string} */ removed) => {
    await send("DELETE", `/v1/owners/${removed}`);
    announce(`${removed} was removed`);
    update(added);
    refresh();
  };
  page.body.append(h("div", { class: "columns" }, list, h("div", { class: "stack" },
    card("Add an owner", "", form("Add the owner", add, field("Name", name)), added),
    card("Remove an owner", "", removalForm("owner", "Its runs are revoked, and all that it has is erased, its audit log included.", remove)))));

  const refresh = page.keepFresh(async () => {
    const shown = await get("/v1/owners", page.signal, { after: page.query.after, limit: pageSize });
    update(list,
      h("div", { class: "card" }, table("Owners", ["Owner", "Role"], shown.owners.map((o) => ({ key: o.id, cells: [o.name, o.operator ? "Operator" : "Owner"] })))),
      pager(page, "after", shown));
  });
}
