// The owner's runs, newest first.

import { get } from "../api.js";
import { h, update } from "../dom.js";
import { buttonLink, empty } from "../parts/blocks.js";
import { runTable } from "../parts/runtable.js";

const pageSize = 50;

/** @param {import("../page.js").Page} page */
export function runsView(page) {
  page.describe("Runs", "Each run has a grant of its own, which ends with it.");
  update(page.actions, buttonLink("#/runs/new", "Start a run", "primary"));

  /** The last run of each newer page. @type {string[]} */
  const passed = [];
  /** @param {string} text @param {() => void} turn */
  const pager = (text, turn) => h("button", { type: "button", "data-key": text, onclick: () => { turn(); refresh(); } }, text);

  const refresh = page.keepFresh(async () => {
    const depth = passed.length;
    const { runs } = await get("/v1/runs", page.signal, { limit: pageSize + 1, before: passed.at(-1) });
    const last = runs.length > pageSize ? runs[pageSize - 1] : undefined;
    update(page.body,
      h("div", { class: "card" }, runs.length
        ? runTable(runs.slice(0, pageSize))
        : empty("No runs yet", "See a guard stop a prompt injection in the playground, or add an agent and give it a script of your own.",
          buttonLink("#/playground", "Open the playground", "primary"), buttonLink("#/agents", "Add an agent"))),
      h("div", { class: "row" },
        depth > 0 && pager("Newer", () => passed.splice(depth - 1)),
        last && pager("Older", () => (passed[depth] = last.id))));
  });
}
