// The calls that have waited for a person during one visit to a page.

import { allPages, get } from "../api.js";
import { approvalCard } from "./approval.js";

// How long after its answer a call is still watched, since the server may yet refuse it.
const watchMillis = 60_000;

/** One that is settled keeps its place and new ones go last, so that no other Allow button slides under the pointer. */
export class Queue {
  /** @type {Map<string, {approval: API.Approval, settledAt: number}>} */
  #seen = new Map();
  #filter;

  /** @param {import("../api.js").Query} [filter] */
  constructor(filter = {}) {
    this.#filter = filter;
  }

  /** @param {string} id */
  has(id) {
    return this.#seen.has(id);
  }

  /** @param {API.Approval} approval */
  #remember(approval) {
    const settledAt = this.#seen.get(approval.id)?.settledAt ?? Infinity;
    if (approval.status !== "pending") this.#seen.set(approval.id, { approval, settledAt: Math.min(settledAt, Date.now()) });
    else if (settledAt === Infinity) this.#seen.set(approval.id, { approval, settledAt }); // a slow reply must not undo an answer
  }

  /** @param {AbortSignal} signal */
  async refresh(signal) {
    const pages = await allPages((before) => get("/v1/approvals", signal, { ...this.#filter, status: "pending", limit: 1000, before }));
    const pending = pages.flatMap((page) => page.approvals), ids = new Set(pending.map((approval) => approval.id));
    for (const [id, { approval, settledAt }] of this.#seen) {
      const mayChange = approval.status === "pending" || approval.status === "allowed" && !approval.refusal && Date.now() < settledAt + watchMillis;
      if (mayChange && !ids.has(id)) this.#remember(await get(`/v1/approvals/${id}`, signal));
    }
    for (const approval of pending.reverse()) this.#remember(approval);
  }

  /** @param {() => void} redraw Is called when a card has changed. */
  cards(redraw) {
    return [...this.#seen.values()].map(({ approval }) => approvalCard(approval, (answered) => {
      this.#remember(answered);
      redraw();
    }));
  }
}
