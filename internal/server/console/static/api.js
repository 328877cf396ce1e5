// Calls to the server, on the session's cookie.

// How many seconds the server has to begin its answer, besides any that the request asks it to wait.
const readPatience = 8, changePatience = 20;
// These read all that the owner has, for as long as the server lets any request take.
const slowPaths = ["/v1/oracle", "/v1/audit/verify"], slowPatience = 130;

/** A request that failed. Its status is 0 if the server did not answer. */
export class Failure extends Error {
  /** It was a change, and the server may have made it all the same. */
  uncertain = false;

  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Fires "ended" when the server stops accepting the session. */
export const sessionEvents = new EventTarget();

let csrf = "";

/**
 * Parses JSON and keeps each number as it is written, so that 10.0 is not shown as 10,
 * and nobody approves a large integer that has been rounded.
 * @param {string} text
 */
function parseExactly(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const keep = (_key, value, context) =>
    typeof value === "number" && context?.source && context.source !== String(value) && JSON.rawJSON ? JSON.rawJSON(context.source) : value;
  return JSON.parse(text, keep);
}

/** @param {string} path @param {RequestInit} init @param {number} patience In seconds. */
async function request(path, init, patience) {
  const sentWith = csrf, late = new AbortController();
  const seconds = patience + Number(new URL(path, location.href).searchParams.get("wait"));
  const timer = setTimeout(() => late.abort(), seconds * 1000);
  let response, text;
  try {
    const signal = init.signal ? AbortSignal.any([init.signal, late.signal]) : late.signal;
    response = await fetch(path, { cache: "no-store", ...init, signal, headers: { "X-CSRF-Token": csrf, ...init.headers } });
    clearTimeout(timer);
    text = await response.text();
  } catch {
    init.signal?.throwIfAborted();
    throw new Failure(0, late.signal.aborted ? `The server did not answer within ${seconds} seconds.` : "The server did not answer.");
  }
  const isJSON = response.headers.get("Content-Type")?.startsWith("application/json");
  const body = isJSON && text ? parseExactly(text) : undefined;
  if (response.ok) return body;
  if (response.status === 401 && csrf && csrf === sentWith) {
    csrf = "";
    sessionEvents.dispatchEvent(new Event("ended"));
  }
  throw new Failure(response.status, body?.error?.message ?? `The server answered ${response.status}.`);
}

/** @typedef {Record<string, string | number | undefined>} Query */

/** Adds to a path the parameters that have a value. @param {string} path @param {Query} query */
export function withQuery(path, query) {
  const given = Object.entries(query).flatMap(([name, value]) => (value || value === 0 ? [[name, String(value)]] : []));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/**
 * @template {string} Path
 * @param {Path} path @param {AbortSignal} [signal] @param {Query} [query]
 * @returns {Promise<API.Get<Path>>}
 */
export function get(path, signal, query = {}) {
  return request(withQuery(path, query), { signal }, slowPaths.includes(path) ? slowPatience : readPatience);
}

/**
 * Reads every page of a list.
 * @template {API.Page} P
 * @param {(next: string | undefined) => Promise<P>} getPage
 */
export async function allPages(getPage) {
  const pages = [await getPage(undefined)];
  for (let next; (next = pages.at(-1)?.next);) pages.push(await getPage(next));
  return pages;
}

/**
 * Makes a change. Leaving the page does not cancel it.
 * @param {"POST" | "PUT" | "DELETE"} method @param {string} path
 * @param {object | string} [body] A string is JSON already. @param {Record<string, string>} [headers]
 * @returns {Promise<unknown>}
 */
export async function send(method, path, body, headers = {}) {
  const init = { method, body: typeof body === "string" ? body : JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers } };
  try {
    return await request(path, init, changePatience);
  } catch (error) {
    if (error instanceof Failure && (error.status === 0 || error.status >= 500)) {
      error.uncertain = true;
      if (headers["Idempotency-Key"]) error.message += "\nIt is safe to try again: the run will not start twice.";
    }
    throw error;
  }
}

/** Makes an Idempotency-Key. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * Trades a token for a cookie or, with no token, resumes on the cookie there is.
 * @param {string} [token]
 */
export async function signIn(token) {
  /** @type {API.Session} */
  const session = await request("/v1/session", token ? { method: "POST", headers: { Authorization: `Bearer ${token}` } } : {}, changePatience);
  csrf = session.csrf ?? "";
  return session;
}

export async function signOut() {
  await send("DELETE", "/v1/session");
  csrf = "";
}
