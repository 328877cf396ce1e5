// What every view is given: a place to draw, and a lifetime.

import { Failure, withQuery } from "./api.js";
import { h, update } from "./dom.js";
import { messageOf } from "./feedback.js";
import { notice } from "./parts/blocks.js";
import { repeat } from "./refresh.js";

const refreshMillis = 2000;

export class Page {
  #heading = h("h1", { tabindex: -1 });
  #problem = h("div", { role: "alert" });
  /** Beside the heading, for the page's main buttons. */
  actions = h("div", { class: "row" });
  summary = h("p", { class: "muted" });
  body = h("div", { class: "stack" });

  /**
   * @param {HTMLElement} main @param {AbortSignal} signal Ends when the person leaves.
   * @param {string} path The address up to its query. @param {Record<string, string>} query
   */
  constructor(main, signal, path, query) {
    this.signal = signal;
    this.path = path;
    this.query = query;
    main.replaceChildren(h("div", { class: "heading" }, h("div", {}, this.#heading, this.summary), this.actions), this.#problem, this.body);
  }

  /** @param {string} title @param {import("./dom.js").Child} [summary] */
  describe(title, summary) {
    document.title = `${title} · Adjutant`;
    update(this.#heading, title);
    update(this.summary, summary);
  }

  focus() {
    this.#heading.focus({ preventScroll: true });
  }

  /** Returns this view's address, with some of its query changed. @param {import("./api.js").Query} [changes] */
  address(changes) {
    return withQuery(this.path, { ...this.query, ...changes });
  }

  /** Opens another view, unless the person has already left this one. @param {string} address */
  go(address) {
    if (!this.signal.aborted) location.hash = address;
  }

  /**
   * Calls load now and then regularly, and says so while it fails.
   * @param {() => Promise<number | void>} load May return the milliseconds until its next call.
   */
  keepFresh(load) {
    const loading = h("p", { class: "loading", role: "status" }, "Loading…");
    this.body.after(loading);
    return repeat(this.signal, async () => {
      try {
        const rest = await load();
        update(this.#problem);
        return rest ?? refreshMillis;
      } catch (error) {
        if (this.signal.aborted) return Infinity;
        if (error instanceof Failure && error.status === 404) {
          this.notFound();
          return Infinity;
        }
        if (error instanceof Failure && error.status === 400) {
          update(this.#problem, notice("bad", "This address is not valid", messageOf(error), " ", h("a", { href: this.path }, "Start again")));
          return Infinity;
        }
        if (!(error instanceof Failure)) reportError(error);
        update(this.#problem, notice("warn", "This page is not up to date. Trying again.", messageOf(error)));
        return refreshMillis;
      } finally {
        loading.remove();
      }
    });
  }

  notFound() {
    this.describe("Not found", "Nothing of yours has this address.");
    update(this.actions);
    this.body.replaceChildren(h("p", {}, h("a", { href: "#/runs" }, "Go to your runs")));
  }
}
