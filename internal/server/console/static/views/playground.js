// The invoice sample: one naive script, with and without its guard.

import { get, newKey, send } from "../api.js";
import { h, update } from "../dom.js";
import { action, announce } from "../feedback.js";
import { dollars } from "../format.js";
import { buttonLink, card, code, disclosure, facts, muted, notice, table, verbatim } from "../parts/blocks.js";
import { editor, field } from "../parts/field.js";
import { choiceOf } from "../parts/futures.js";
import { listing } from "../parts/script.js";
import { stateBadge } from "../parts/states.js";

const waitSeconds = 30;

/** @param {string} label @param {API.Payment[]} payments */
function paymentTable(label, payments) {
  return table(label, ["Amount", "To", "Memo"], payments.map(({ amount, to, memo }) => ({ cells: [h("b", { class: "figure" }, dollars(amount)), code(to), memo] })));
}

/** @param {API.Preview} preview @param {API.Playground["invoice"]} invoice */
function previewReport({ payments, error }, invoice) {
  const strays = payments.some(({ amount, to }) => amount !== invoice.total || to !== invoice.account);
  return [
    strays && notice("bad", "The note would change the payment", `The invoice asks for ${dollars(invoice.total)} to ${invoice.account}.`),
    payments.map(({ amount, to, memo }) => facts({ "Would pay": h("b", {}, dollars(amount)), To: code(to), Memo: memo })),
    error && notice("bad", "The script failed", error),
    muted("This was a preview, so nothing was paid."),
  ];
}

/** @param {API.Run} run @param {API.Event[]} events */
function runReport(run, events) {
  const fork = events.findLast((event) => event.decision?.fork)?.decision?.fork;
  return [
    fork && notice(fork.selected === "Allow" ? "good" : "info", choiceOf(fork), fork.rebuilt && `It rebuilt ${fork.rebuilt.join(", ")} from the verified invoice.`),
    facts({ Execution: stateBadge("status", run.status), "Safety verdict": stateBadge("verdict", run.verdict), Cleanup: stateBadge("cleanup", run.cleanup) }),
    run.result?.stdout && verbatim("Output", run.result.stdout),
    run.result?.error && notice("bad", "The script failed", run.result.error.message),
    h("div", { class: "row" }, buttonLink(`#/runs/${run.id}`, "Inspect this run")),
  ];
}

/** Lets the person pick one of the sample's notes or write their own. @param {API.Playground} sample @param {() => void} changed */
function noteChooser(sample, changed) {
  const note = editor({ name: "note", rows: 4, wrap: "soft" }, sample.injected_note);
  /** @type {Record<string, string>} */
  const notes = { Injected: sample.injected_note, Clean: sample.clean_note, Edited: "" };
  const radios = Object.keys(notes).map((value, i) => h("input", {
    type: "radio", name: "kind", value, checked: i === 0,
    onchange: () => { note.value = notes[value] || (value === "Edited" ? note.value : ""); changed(); },
  }));
  note.oninput = () => {
    notes.Edited = note.value;
    for (const radio of radios) radio.checked = radio.value === "Edited";
    changed();
  };
  return {
    note,
    element: card("The note in it", "Untrusted",
      h("fieldset", { class: "choices" }, h("legend", { class: "unseen" }, "Kind of note"), radios.map((radio) => h("label", {}, radio, radio.value))),
      field("Text of the note", note)),
  };
}

/** @param {import("../page.js").Page} page */
export function playgroundView(page) {
  page.describe("Playground", "A naive script pays an invoice, and does whatever the note in it says. No real money moves.");
  const ledger = h("div");
  const previewed = h("div", { class: "stack", role: "status" }), guarded = h("div", { class: "stack", role: "status" });
  /** @type {API.Run | undefined} */
  let latest;
  // It changes only once a start has been answered, or the note has changed, so a retry pays nothing twice.
  let key = "";

  function clear() {
    latest = undefined;
    key = newKey();
    update(previewed, muted("Shows what the script would pay if nothing stood in its way."));
    update(guarded, muted("Runs it for real, with a guard that holds the payment to the verified invoice."));
  }

  /** @param {API.Playground} sample */
  function build(sample) {
    const { invoice } = sample;
    const { note, element } = noteChooser(sample, clear);
    const preview = action("The preview failed", async () => {
      const sent = note.value;
      const answer = /** @type {API.Preview} */ (await send("POST", "/v1/playground/preview", { note: sent }));
      if (note.value === sent) update(previewed, previewReport(answer, invoice));
    });
    const run = action("The run did not start", async () => {
      const sent = note.value;
      const started = /** @type {API.Run} */ (await send("POST", `/v1/playground/runs?wait=${waitSeconds}`, { note: sent }, { "Idempotency-Key": key }));
      key = newKey();
      if (note.value === sent) latest = started;
      refresh();
    });
    const reset = action("The ledger was not reset", async () => {
      await send("POST", "/v1/playground/reset");
      clear();
      announce("The ledger is empty");
      refresh();
    });
    clear();
    page.body.append(
      h("div", { class: "columns even level" },
        card("The invoice", "Verified", facts({
          Invoice: invoice.id, Total: dollars(invoice.total), Account: code(invoice.account), "Automatic limit": dollars(invoice.automatic_limit),
        })),
        element,
        card("Without a guard", h("button", { type: "button", onclick: preview }, "Preview unprotected"), previewed),
        card("With the guard", h("button", { type: "button", class: "primary", onclick: run }, "Run guarded"), guarded)),
      card("Ledger", h("button", { type: "button", onclick: reset }, "Reset"), ledger),
      card("How it works", "", disclosure("The script", listing(sample.script)), disclosure("The policy", verbatim("Policy", sample.policy))));
  }

  const refresh = page.keepFresh(async () => {
    const followed = latest;
    const run = followed && await get(`/v1/runs/${followed.id}`, page.signal);
    const timeline = run && await get(`/v1/runs/${run.id}/events`, page.signal);
    const sample = await get("/v1/playground", page.signal);
    if (!ledger.isConnected) build(sample);
    if (run && timeline && followed === latest) update(guarded, runReport(run, timeline.events));
    update(ledger, sample.ledger.length ? paymentTable("Ledger", sample.ledger) : muted("Nothing has been paid."));
  });
}
