// One approval, whether or not it has been answered.

import { get } from "../api.js";
import { update } from "../dom.js";
import { approvalCard } from "../parts/approval.js";

/** @param {import("../page.js").Page} page @param {string} id */
export function approvalView(page, id) {
  page.describe("Approval");
  const refresh = page.keepFresh(async () => {
    update(page.body, approvalCard(await get(`/v1/approvals/${id}`, page.signal), () => refresh()));
  });
}
