// The owner's runs, newest first.

import { get } from "../api.js";
import { h, update } from "../dom.js";
import { buttonLink, empty } from "../parts/blocks.js";
import { pager, pageSize } from "../parts/pager.js";
import { isFiltered, runFilter } from "../parts/runfilter.js";
import { runTable } from "../parts/runtable.js";

// A search reads scripts, so it is repeated less often.
const searchMillis = 30_000;

/** @param {import("../page.js").Page} page @param {API.Page} list */
function nothing(page, { next }) {
  if (next) return empty("No match so far", "The search stopped before it reached the oldest run. Go on with Older.");
  if (isFiltered(page) || page.query.before) return empty("No runs match", "Try a wider filter.");
  return empty("No runs yet", "See a guard stop a prompt injection in the playground, or add an agent and give it a script of your own.",
    buttonLink("#/playground", "Open the playground", "primary"), buttonLink("#/agents", "Add an agent"));
}

/** @param {import("../page.js").Page} page */
export function runsView(page) {
  page.describe("Runs", "Each run has a grant of its own, which ends with it.");
  update(page.actions, buttonLink("#/runs/new", "Start a run", "primary"));
  const filter = runFilter(page), results = h("div", { class: "stack" });
  filter.hidden = !isFiltered(page);
  page.body.append(filter, results);

  page.keepFresh(async () => {
    const list = await get("/v1/runs", page.signal, { limit: pageSize, ...page.query });
    filter.hidden &&= !list.runs.length;
    update(results, h("div", { class: "card" }, list.runs.length ? runTable(list.runs) : nothing(page, list)), pager(page, "before", list));
    return page.query.search ? searchMillis : undefined;
  });
}
