// The calls that wait or waited for one answer, with all that a person needs to give it.

import { get, send } from "../api.js";
import { h } from "../dom.js";
import { action, announce } from "../feedback.js";
import { duration, placeOf } from "../format.js";
import { batch } from "./batch.js";
import { code, disclosure, facts, muted, notice, runLink, time } from "./blocks.js";
import { choiceOf, futures } from "./futures.js";
import { approvalBadge, originLabel, riskOf } from "./states.js";
import { recountApprovals } from "./waiting.js";

/** @param {API.Approval} approval */
function heldResult({ status, held }) {
  if (status !== "pending") return "Its text is not kept after the answer.";
  return [notice("warn", "Read this before you allow it", "The script looked inside a secret. Its author would get this text."), h("pre", { class: "whole" }, held)];
}

/**
 * The arguments that the person has asked to see in full, by approval.
 * @type {Map<string, API.Arguments[]>}
 */
const wholeArguments = new Map();

/** @param {API.Approval} approval @param {() => void} redraw */
function offerOfWhole({ id, withheld }, redraw) {
  const onclick = action("The arguments could not be read", async () => {
    wholeArguments.set(id, (await get(`/v1/approvals/${id}/arguments`)).arguments);
    redraw();
  });
  return notice("warn", withheld ? "The arguments are withheld here, since they may hold a secret" : "Long arguments are cut here",
    h("button", { type: "button", onclick }, "Show the arguments in full"));
}

/** @param {API.Approval} approval @param {(changed: API.Approval) => void} onChange Is called when the card must be drawn again. */
export function approvalCard(approval, onChange) {
  const { id, request, status } = approval;
  const subjects = request.subjects ?? (request.subject ? [request.subject] : []);
  if (!approval.shortened) wholeArguments.delete(id);
  const whole = wholeArguments.get(id), args = whole?.[0] ?? approval.arguments ?? {};
  const calls = [{ ...request, subjects, arguments: args }, ...(request.later ?? []).map((call, i) => ({ ...call, arguments: whole?.[i + 1] ?? call.arguments }))];
  const lone = calls.length === 1, named = lone ? request.call : `${calls.length} calls`;
  const left = Date.parse(approval.expires) - Date.now();

  /** @param {"allow" | "deny"} answer @param {string} text @param {string} style */
  const button = (answer, text, style) => h("button", {
    type: "button", class: style, "data-key": answer, "aria-label": `${text} ${named}`,
    onclick: action("The answer was not recorded", async () => {
      const answered = /** @type {API.Approval} */ (await send("POST", `/v1/approvals/${id}`, { answer }));
      announce(`${named} ${lone ? "was" : "were"} ${answered.status}`);
      recountApprovals();
      onChange(answered);
    }),
  }, text);

  return h("section", { class: `card approval ${status}`, "data-key": id, "aria-label": `Approval of ${named}` },
    h("header", {},
      h("h2", {}, request.result ? `${approval.agent_name} asks to see its result` : [`${approval.agent_name} asks to call `, code(request.call), !lone && ` and ${calls.length - 1} more`]),
      approvalBadge(approval)),
    request.reason && h("pre", { class: "whole" }, request.reason.join("\n")),
    !lone && batch(calls),
    approval.shortened && !whole && offerOfWhole(approval, () => onChange(approval)),
    facts({
      "Acts on": lone && subjects.length > 0 && h("ul", {}, subjects.map((subject) => h("li", {}, `${subject.kind} `, code(subject.name)))),
      Arguments: lone && !request.result && (Object.keys(args).length ? h("pre", { class: "whole" }, JSON.stringify(args, null, 2)) : "None"),
      Result: request.result && heldResult(approval),
      [lone ? "Origins" : "First call's origins"]: request.matches?.length
        ? h("ul", {}, request.matches.map((match) => h("li", {}, originLabel(match),
          h("span", { class: "muted" }, ` by ${match.via}`, match.argument && `, in ${match.argument}`))))
        : "No sensitive data reaches this call",
      Risk: lone && riskOf(request.profile),
      Rule: code([...new Set(calls.map((call) => call.rule))].join(", ")),
      Run: [runLink(approval.run), request.site.line > 0 && `, ${placeOf(request.site)}`],
      Expires: [time(approval.expires), status === "pending" && left > 0 && `, in ${duration(left)}`],
    }),
    request.fork && disclosure(choiceOf(request.fork), futures(request.fork)),
    h("footer", { class: "row" }, status === "pending"
      ? [button("deny", "Deny", ""), button("allow", "Allow", "primary"), muted(lone ? "Only this call" : `Only these ${calls.length} calls`)]
      : muted(approval.answered_by ? `It was ${status} by ${approval.answered_by}.` : `It is ${status}.`)),
    approval.refusal && notice("bad", `The server then refused ${lone ? "the call" : "one of the calls"}`, approval.refusal));
}
