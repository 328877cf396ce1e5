// Verifying and exporting the owner's signed log.

import { get } from "../api.js";
import { h, update } from "../dom.js";
import { action } from "../feedback.js";
import { moment } from "../format.js";
import { card, code, empty, facts, muted, notice, verbatim } from "../parts/blocks.js";

/** @param {API.Verification} verification */
function report({ valid, entries, head, problem }) {
  return [
    valid ? notice("good", "The log is valid", "Every hash, link and signature holds.") : notice("bad", "The log did not verify", problem),
    facts({ "Entries passed": entries, "Last hash": head && code(head), Checked: moment(new Date().toISOString()) }),
  ];
}

/** @param {import("../page.js").Page} page */
export function logView(page) {
  page.describe("Audit log", "Your runs' decisions and your own changes, each signed and chained to the one before.");
  const result = h("div", { class: "stack", role: "status" });
  const verify = action("The log could not be checked", async () => {
    update(result, h("p", { class: "loading" }, "Checking…"));
    try {
      update(result, report(await get("/v1/audit/verify")));
    } catch (error) {
      update(result);
      throw error;
    }
  });
  const length = h("span");
  const checks = h("div", { class: "columns even" },
    card("Verify on the server", length,
      muted("The server checks every hash, link and signature."),
      h("div", { class: "row" }, h("button", { type: "button", class: "primary", onclick: verify }, "Verify the log")),
      result),
    card("Verify it yourself", "",
      muted("The export can be checked without trusting this server. Keep your own copy of the key, and check later exports against it."),
      h("div", { class: "row" },
        h("a", { class: "button", href: "/v1/audit", download: "audit.bundle" }, "Export the log"),
        h("a", { class: "button", href: "/v1/audit/key", download: "audit.key.pub" }, "Download the public key")),
      verbatim("Command", "adjutant-verify --key audit.key.pub audit.bundle")));

  page.keepFresh(async () => {
    const { entries } = await get("/v1/audit/length", page.signal);
    update(length, `It has ${entries.toLocaleString("en")} ${entries === 1 ? "entry" : "entries"}`);
    if (!entries) update(page.body, h("div", { class: "card" }, empty("Nothing has been logged yet", "The first entry comes with your first agent or resource.")));
    else if (!checks.isConnected) page.body.replaceChildren(checks);
  });
}
