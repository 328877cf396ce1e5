// The fields in which a resource is written.

import { messageOf } from "../feedback.js";
import { editor, field, setValue } from "./field.js";

/** Returns a field's text once it is known to be JSON. @param {string} name @param {HTMLTextAreaElement} control */
function checked(name, control) {
  try {
    JSON.parse(control.value);
    return control.value;
  } catch (error) {
    control.focus();
    throw new Error(`${name} must be JSON. ${messageOf(error)}`);
  }
}

/** @param {number} rows Of the document. */
export function resourceFields(rows) {
  const content = editor({ name: "document", rows, required: true }), actions = editor({ name: "actions", rows: 6, required: true });
  return {
    elements: [field("Document", content), field("Actions", actions, "Each has one effect: read, merge, replace, append or delete.")],
    /** @param {Pick<API.Resource, "document" | "actions">} resource */
    fill(resource) {
      setValue(content, JSON.stringify(resource.document ?? {}, null, 2));
      setValue(actions, JSON.stringify(resource.actions, null, 2));
    },
    /** Returns a request's body with the text as it was typed, so that no number changes. @param {number} [version] */
    body: (version) => `{"document": ${checked("The document", content)}, "actions": ${checked("The actions", actions)}, "version": ${version ?? null}}`,
  };
}
