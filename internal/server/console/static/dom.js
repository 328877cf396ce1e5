// Building and updating elements. A string only ever becomes a text node.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

// Characters that would hide or reorder the text around them. Joiners are left, since
// emoji and several alphabets need them.
const invisible = /(?![\n\t\u200c\u200d]|\r\n)[\p{Cc}\p{Cf}\u2028\u2029]/gu;

/** @param {Child[]} children @returns {Node[]} */
function nodes(children) {
  return children.flat(2).flatMap((child) => {
    if (child instanceof Node) return [child];
    if (!child && child !== 0) return [];
    return [new Text(String(child).replace(invisible, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`))];
  });
}

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const node of nodes(children)) element.append(node);
  return element;
}

/**
 * Makes an HTML element. A function among the attributes is a handler, such as onclick.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Finds an element of index.html. @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Makes a region's content equal to children, keeping the elements that are already
 * there, and with them focus, selection and scrolling. An element with a data-key is
 * only ever matched with the same key, so a button never turns into another item's.
 * If the focused element goes, the nearest thing around it that remains takes focus.
 * @param {HTMLElement} region @param {Child[]} children
 */
export function update(region, ...children) {
  const around = [];
  for (let e = document.activeElement; e instanceof HTMLElement && region.contains(e); e = e.parentElement) around.push(e);
  reconcile(region, nodes(children));
  const heir = around.find((e) => e.isConnected);
  if (heir && heir !== document.activeElement) {
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.nodeName} ${node.getAttribute("data-key") ?? ""}` : node.nodeName;
}

/** @param {Node} parent @param {Node[]} wanted */
function reconcile(parent, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const old of [...parent.childNodes].reverse()) {
    const alike = spare.get(identity(old)) ?? [];
    alike.push(old);
    spare.set(identity(old), alike);
  }
  const next = wanted.map((fresh) => {
    const old = spare.get(identity(fresh))?.pop();
    if (old) copy(fresh, old);
    return old ?? fresh;
  });
  for (const old of [...spare.values()].flat()) old.remove();
  let place = parent.firstChild;
  for (const node of next) {
    if (node === place) place = node.nextSibling;
    else parent.insertBefore(node, place);
  }
}

// These attributes hold what the person did, which a refresh must not undo.
const personal = new Set(["open", "tabindex", "aria-disabled"]);

/** @param {Node} fresh @param {Node} old */
function copy(fresh, old) {
  if (!(fresh instanceof Element && old instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (personal.has(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (fresh instanceof HTMLElement && old instanceof HTMLElement) old.onclick = fresh.onclick;
  reconcile(old, [...fresh.childNodes]);
}
