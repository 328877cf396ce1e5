// The queue of calls that wait for a person, and those that have been settled.

import { get } from "../api.js";
import { h, update } from "../dom.js";
import { card, code, empty, runLink, table, time } from "../parts/blocks.js";
import { pager, pageSize } from "../parts/pager.js";
import { Queue } from "../parts/queue.js";
import { approvalBadge } from "../parts/states.js";

/** @param {API.Approval[]} approvals */
function earlierTable(approvals) {
  return table("Earlier approvals", ["Call", "Agent", "Run", "Answer", "By", "Asked"], approvals.map((a) => ({
    key: a.id,
    cells: [h("a", { href: `#/approvals/${a.id}` }, code(a.request.call), a.request.later && ` and ${a.request.later.length} more`), a.agent_name, runLink(a.run), approvalBadge(a), a.answered_by ?? "—", time(a.created)],
  })));
}

/** @param {import("../page.js").Page} page */
export function approvalsView(page) {
  page.describe("Approvals", "A run waits here when its policy asks for a person's answer.");
  const queue = new Queue();
  /** @type {API.Get<"/v1/approvals">} */
  let recent = { approvals: [] };

  function draw() {
    const cards = queue.cards(draw), turner = pager(page, "before", recent);
    const earlier = recent.approvals.filter((a) => a.status !== "pending" && !queue.has(a.id));
    update(page.body,
      cards.length
        ? cards
        : h("div", { class: "card" }, empty("Nothing is waiting", "When a rule with the action Ask matches a call, that call appears here with its arguments and their origins.")),
      (earlier.length > 0 || turner) && card("Earlier", "", earlierTable(earlier), turner));
  }

  page.keepFresh(async () => {
    await queue.refresh(page.signal);
    recent = await get("/v1/approvals", page.signal, { limit: pageSize, before: page.query.before });
    draw();
  });
}
