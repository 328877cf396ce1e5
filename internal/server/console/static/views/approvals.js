// The queue of calls that wait for a person.

import { get } from "../api.js";
import { h, update } from "../dom.js";
import { approvalCard } from "../parts/approval.js";
import { card, code, empty, runLink, table, time } from "../parts/blocks.js";
import { stateBadge } from "../parts/states.js";

const maxQueue = 1000, maxEarlier = 20;

/** @param {import("../page.js").Page} page */
export function approvalsView(page) {
  page.describe("Approvals", "A run waits here when its policy asks for a person's answer.");

  /**
   * Every call that has been pending during this visit. One that is settled keeps its
   * place and new ones go last, so that no other Allow button slides under the pointer.
   * @type {Map<string, API.Approval>}
   */
  const queue = new Map();
  /** @type {API.Approval[]} */
  let earlier = [];

  /** @param {API.Approval} approval */
  const remember = (approval) => {
    if ((queue.get(approval.id)?.status ?? "pending") === "pending") queue.set(approval.id, approval);
  };

  const draw = () => update(page.body,
    queue.size
      ? [...queue.values()].map((approval) => approvalCard(approval, (answered) => { remember(answered); draw(); }))
      : h("div", { class: "card" }, empty("Nothing is waiting", "When a rule with the action Ask matches a call, that call appears here with its arguments and their origins.")),
    earlier.length > 0 && card("Earlier", "", table("Earlier approvals", ["Call", "Agent", "Run", "Answer", "By", "Asked"], earlier.map((a) => ({
      key: a.id,
      cells: [code(a.request.call), a.agent_name, runLink(a.run), stateBadge("approval", a.status), a.answered_by ?? "—", time(a.created)],
    })))));

  page.keepFresh(async () => {
    const pending = (await get("/v1/approvals", page.signal, { status: "pending", limit: maxQueue })).approvals;
    const recent = (await get("/v1/approvals", page.signal, { limit: maxEarlier })).approvals;
    for (const { id, status } of queue.values()) {
      if (status === "pending" && !pending.some((a) => a.id === id)) remember(await get(`/v1/approvals/${id}`, page.signal));
    }
    pending.reverse().forEach(remember);
    earlier = recent.filter((a) => a.status !== "pending" && !queue.has(a.id));
    draw();
  });
}
