// The count of pending approvals in the navigation.

import { get } from "../api.js";
import { byId, h, update } from "../dom.js";
import { announce } from "../feedback.js";
import { count } from "../format.js";
import { repeat } from "../refresh.js";

const most = 99;
const refreshMillis = 3000;

let recount = () => {};

export function recountApprovals() {
  recount();
}

/** @param {AbortSignal} signal */
export function countApprovals(signal) {
  const badge = byId("waiting");
  let known = 0;
  badge.hidden = true;
  recount = repeat(signal, async () => {
    try {
      const { length } = (await get("/v1/approvals", signal, { status: "pending", limit: most + 1 })).approvals;
      if (length > known) announce(`${count(length, "call")} waiting for approval`);
      known = length;
      update(badge, length > most ? `${most}+` : length, h("span", { class: "unseen" }, " waiting"));
      badge.hidden = length === 0;
    } catch {
      badge.hidden = true; // no count is better than an old one, and the page reports the failure
    }
    return refreshMillis;
  });
}
