// Calls to the server, on the session's cookie.

/** A request that failed. Its status is 0 if the server did not answer. */
export class Failure extends Error {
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
 * Parses JSON without rounding a large integer, so that nobody approves a number
 * other than the one shown.
 * @param {string} text
 */
export function parseExactly(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const keep = (_key, value, context) =>
    typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && context?.source && JSON.rawJSON
      ? JSON.rawJSON(context.source)
      : value;
  return JSON.parse(text, keep);
}

/** @param {string} path @param {RequestInit} init */
async function request(path, init) {
  let response, text;
  try {
    response = await fetch(path, { cache: "no-store", ...init });
    text = await response.text();
  } catch {
    init.signal?.throwIfAborted();
    throw new Failure(0, "The server did not answer.");
  }
  const isJSON = response.headers.get("Content-Type")?.startsWith("application/json");
  const body = isJSON && text ? parseExactly(text) : undefined;
  if (response.ok) return body;
  if (response.status === 401 && csrf) {
    csrf = "";
    sessionEvents.dispatchEvent(new Event("ended"));
  }
  throw new Failure(response.status, body?.error?.message ?? `The server answered ${response.status}.`);
}

/**
 * @template {string} Path
 * @param {Path} path
 * @param {AbortSignal} [signal]
 * @param {Record<string, string | number | undefined>} [query]
 * @returns {Promise<API.Get<Path>>}
 */
export function get(path, signal, query = {}) {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return request(given.length ? `${path}?${new URLSearchParams(given)}` : path, { signal });
}

/**
 * Makes a change. Leaving the page does not cancel it.
 * @param {"POST" | "PUT" | "DELETE"} method @param {string} path @param {object} [body]
 * @returns {Promise<unknown>}
 */
export function send(method, path, body) {
  return request(path, { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json", "X-CSRF-Token": csrf } });
}

/**
 * Trades a token for a cookie or, with no token, resumes on the cookie there is.
 * @param {string} [token]
 */
export async function signIn(token) {
  /** @type {API.Session} */
  const session = await request("/v1/session", token ? { method: "POST", headers: { Authorization: `Bearer ${token}` } } : {});
  csrf = session.csrf ?? "";
  return session;
}

export async function signOut() {
  await send("DELETE", "/v1/session");
  csrf = "";
}
