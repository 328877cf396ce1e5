// One call that waits or waited for a person, with all that they need to answer it.

import { send } from "../api.js";
import { h } from "../dom.js";
import { action, announce } from "../feedback.js";
import { duration, placeOf } from "../format.js";
import { code, disclosure, facts, muted, notice, runLink, time } from "./blocks.js";
import { choiceOf, futures } from "./futures.js";
import { approvalBadge, originLabel, riskOf } from "./states.js";
import { recountApprovals } from "./waiting.js";

/** @param {API.Approval} approval */
function heldResult({ status, held }) {
  if (status !== "pending") return "Its text is not kept after the answer.";
  return [notice("warn", "Read this before you allow it", "The script looked inside a secret. Its author would get this text."), h("pre", { class: "whole" }, held)];
}

/** @param {API.Approval} approval @param {(answered: API.Approval) => void} onAnswer */
export function approvalCard(approval, onAnswer) {
  const { id, request, status } = approval;
  const subjects = request.subjects ?? (request.subject ? [request.subject] : []);
  const args = Object.entries(approval.arguments ?? {});
  const left = Date.parse(approval.expires) - Date.now();

  /** @param {"allow" | "deny"} answer @param {string} text @param {string} style */
  const button = (answer, text, style) => h("button", {
    type: "button", class: style, "data-key": answer, "aria-label": `${text} ${request.call}`,
    onclick: action("The answer was not recorded", async () => {
      const answered = /** @type {API.Approval} */ (await send("POST", `/v1/approvals/${id}`, { answer }));
      announce(`${request.call} was ${answered.status}`);
      recountApprovals();
      onAnswer(answered);
    }),
  }, text);

  return h("section", { class: `card approval ${status}`, "data-key": id, "aria-label": `Approval of ${request.call}` },
    h("header", {},
      h("h2", {}, request.result ? `${approval.agent_name} asks to see its result` : [`${approval.agent_name} asks to call `, code(request.call)]),
      approvalBadge(approval)),
    request.reason && h("pre", { class: "whole" }, request.reason.join("\n")),
    facts({
      "Acts on": subjects.length > 0 && h("ul", {}, subjects.map((subject) => h("li", {}, `${subject.kind} `, code(subject.name)))),
      Arguments: !request.result && (args.length ? h("pre", { class: "whole" }, JSON.stringify(approval.arguments, null, 2)) : "None"),
      Result: request.result && heldResult(approval),
      Origins: request.matches?.length
        ? h("ul", {}, request.matches.map((match) => h("li", {}, originLabel(match),
          h("span", { class: "muted" }, ` by ${match.via}`, match.argument && `, in ${match.argument}`))))
        : "No sensitive data reaches this call",
      Risk: riskOf(request.profile),
      Rule: code(request.rule),
      Run: [runLink(approval.run), request.site.line > 0 && `, ${placeOf(request.site)}`],
      Expires: [time(approval.expires), status === "pending" && left > 0 && `, in ${duration(left)}`],
    }),
    request.fork && disclosure(choiceOf(request.fork), futures(request.fork)),
    h("footer", { class: "row" }, status === "pending"
      ? [button("deny", "Deny", ""), button("allow", "Allow", "primary"), muted("The answer covers this one call.")]
      : muted(approval.answered_by ? `It was ${status} by ${approval.answered_by}.` : `It is ${status}.`)),
    approval.refusal && notice("bad", "The server then refused the call", approval.refusal));
}
