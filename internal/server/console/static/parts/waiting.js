// The count of pending approvals in the navigation. It is asked for on every page, so it also shows when the server is silent.

import { Failure, get } from "../api.js";
import { byId, h, update } from "../dom.js";
import { announce } from "../feedback.js";
import { count } from "../format.js";
import { repeat } from "../refresh.js";
import { badge } from "./blocks.js";

const most = 99;
const refreshMillis = 3000;

let recount = () => {};

export function recountApprovals() {
  recount();
}

/** @param {AbortSignal} signal */
export function countApprovals(signal) {
  const shown = byId("waiting");
  let known = 0;
  shown.hidden = true;
  recount = repeat(signal, async () => {
    try {
      const { length } = (await get("/v1/approvals", signal, { status: "pending", limit: most + 1 })).approvals;
      if (length > known) announce(`${count(length, "call")} waiting for approval`);
      known = length;
      update(shown, length > most ? `${most}+` : length, h("span", { class: "unseen" }, " waiting"));
      shown.hidden = length === 0;
      update(byId("silent"));
    } catch (error) {
      update(byId("silent"), error instanceof Failure && error.status === 0 && badge("bad", "The server is not answering"));
      shown.hidden = true; // no count is better than an old one, and the page reports the failure
    }
    return refreshMillis;
  });
}
