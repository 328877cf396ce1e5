// One resource: its document as it is or as it was, and the receipts of its changes.

import { get, send } from "../api.js";
import { h, update } from "../dom.js";
import { announce } from "../feedback.js";
import { card, code, disclosure, notice, runLink, table, time, verbatim } from "../parts/blocks.js";
import { resourceFields } from "../parts/document.js";
import { removalForm, versionForm } from "../parts/form.js";
import { pager, pageSize } from "../parts/pager.js";

/** @param {import("../page.js").Page} page @param {API.Receipt[]} receipts */
function receiptTable(page, receipts) {
  return table("Receipts", ["Version", "Action", "Arguments", "By", "Time"], receipts.map((r) => ({
    key: r.version,
    cells: [
      h("a", { href: page.address({ version: r.version }), "aria-label": `Open version ${r.version}` }, r.version),
      code(r.action ?? r.effect), r.arguments ? code(JSON.stringify(r.arguments)) : "—", r.run ? runLink(r.run) : "The owner", time(r.time),
    ],
  })));
}

/** @param {import("../page.js").Page} page @param {string} name */
export function resourceView(page, name) {
  page.describe(`Resource ${name}`);
  const content = h("div", { class: "stack" }), actions = h("div"), receipts = h("div"), fields = resourceFields(12);
  const edit = versionForm(page.address({ before: undefined }), page.query.version ? "Write a new version from this one" : "Write a new version", async (version) => {
    const saved = /** @type {API.Resource} */ (await send("PUT", `/v1/resources/${name}`, fields.body(version)).finally(refresh));
    announce(`${name} is at version ${saved.version}`);
    page.go(page.path);
  }, fields.elements);
  const remove = async () => {
    await send("DELETE", `/v1/resources/${name}`);
    page.go("#/resources");
  };
  const layout = [
    h("div", { class: "columns" },
      card("Document", "", content, edit.element),
      h("div", { class: "stack" }, actions,
        h("div", { class: "card" }, disclosure("Remove this resource", removalForm("resource", "Its document and all its receipts are erased.", remove, () => name))))),
    receipts,
  ];

  /** @type {API.Resource | undefined} */
  let earlier;
  const refresh = page.keepFresh(async () => {
    const latest = await get(`/v1/resources/${name}`, page.signal);
    if (page.query.version) earlier ??= await get(`/v1/resources/${name}`, page.signal, { version: page.query.version });
    const list = await get(`/v1/resources/${name}/receipts`, page.signal, { before: page.query.before ?? latest.version + 1, limit: pageSize });
    const { version, document } = earlier ?? latest;
    page.describe(`Resource ${name}`, `Version ${latest.version}`);
    update(content,
      version !== latest.version && notice("info", `This is version ${version}`, h("a", { href: page.address({ version: undefined }) }, "Go to the latest")),
      document ? verbatim("Document", JSON.stringify(document, null, 2)) : notice("bad", "It was deleted", "Its receipts remain."));
    edit.follow(latest.version, () => fields.fill({ document, actions: latest.actions }));
    update(actions, card("Actions", "", table("Actions", ["Action", "Effect"], Object.entries(latest.actions).map(([action, effect]) => ({ cells: [code(action), effect] })))));
    update(receipts, card("Receipts", "Newest first", receiptTable(page, list.receipts), pager(page, "before", list)));
    if (!receipts.isConnected) page.body.append(...layout);
  });
}
