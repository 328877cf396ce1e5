// One resource: its document, and the receipts of its changes.

import { get } from "../api.js";
import { h, update } from "../dom.js";
import { card, code, muted, notice, runLink, table, time, verbatim } from "../parts/blocks.js";

const maxReceipts = 100;

/** @param {import("../page.js").Page} page @param {string} name */
export function resourceView(page, name) {
  page.describe(`Resource ${name}`);
  page.keepFresh(async () => {
    const { version, document, actions } = await get(`/v1/resources/${name}`, page.signal);
    const from = Math.max(0, version - maxReceipts + 1);
    const { receipts } = await get(`/v1/resources/${name}/receipts`, page.signal, { from, limit: maxReceipts });
    page.describe(`Resource ${name}`, `Version ${version}`);
    update(page.body,
      h("div", { class: "columns" },
        card("Document", "", document ? verbatim("Document", JSON.stringify(document, null, 2)) : notice("bad", "It was deleted", "Its receipts remain.")),
        card("Actions", "", table("Actions", ["Action", "Effect"], Object.entries(actions).map(([action, effect]) => ({ cells: [code(action), effect] }))))),
      card("Receipts", from > 0 ? `The latest ${maxReceipts}` : "Newest first", receipts.length
        ? table("Receipts", ["Version", "Action", "Arguments", "By", "Time"], receipts.reverse().map((r) => ({
          key: r.version,
          cells: [r.version, code(r.action ?? r.effect), r.arguments ? code(JSON.stringify(r.arguments)) : "—", r.run ? runLink(r.run) : "The owner", time(r.time)],
        })))
        : muted("Nothing has changed it.")));
  });
}
