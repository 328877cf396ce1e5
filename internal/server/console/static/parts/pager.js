// Saying that a list has more pages, and turning them. The page is part of the address.

import { h } from "../dom.js";
import { buttonLink, muted } from "./blocks.js";

export const pageSize = 50;

const words = { before: { first: "Newest", next: "Older", more: "older ones" }, after: { first: "First page", next: "Next page", more: "more" } };

/**
 * @param {import("../page.js").Page} page @param {"before" | "after"} cursor The parameter that says where a page starts.
 * @param {API.Page} list
 */
export function pager(page, cursor, { next }) {
  const word = words[cursor], later = page.query[cursor];
  if (!later && !next) return undefined;
  return h("div", { class: "row", "data-key": "pager" },
    later && buttonLink(page.address({ [cursor]: undefined }), word.first),
    next && buttonLink(page.address({ [cursor]: next }), word.next),
    muted(next ? `This is part of the list. There are ${word.more}.` : "This is the end of the list."));
}
