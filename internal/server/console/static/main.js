// Signing in, and choosing the view for the address.

import { Failure, sessionEvents, signIn, signOut } from "./api.js";
import { byId, update } from "./dom.js";
import { forgetDrafts, useDraftsOf } from "./drafts.js";
import { action, alertOf, clearFailure, messageOf } from "./feedback.js";
import { Page } from "./page.js";
import { countApprovals } from "./parts/waiting.js";
import { agentView } from "./views/agent.js";
import { agentsView } from "./views/agents.js";
import { approvalView } from "./views/approval.js";
import { approvalsView } from "./views/approvals.js";
import { logView } from "./views/log.js";
import { ownersView } from "./views/owners.js";
import { playgroundView } from "./views/playground.js";
import { resourceView } from "./views/resource.js";
import { resourcesView } from "./views/resources.js";
import { runView } from "./views/run.js";
import { runsView } from "./views/runs.js";
import { signInView } from "./views/signin.js";
import { startView } from "./views/start.js";

/**
 * A name in an address goes into API paths, so it can hold no slash and cannot be "..".
 * @type {[RegExp, (page: Page, name: string) => void][]}
 */
const routes = [
  [/^#\/runs$/, runsView],
  [/^#\/runs\/new(?:\/(\w[\w.-]*))?$/, startView],
  [/^#\/runs\/(\w[\w.-]*)$/, runView],
  [/^#\/approvals$/, approvalsView],
  [/^#\/approvals\/(\w[\w.-]*)$/, approvalView],
  [/^#\/agents$/, agentsView],
  [/^#\/agents\/(\w[\w.-]*)$/, agentView],
  [/^#\/resources$/, resourcesView],
  [/^#\/resources\/(\w[\w.-]*)$/, resourceView],
  [/^#\/log$/, logView],
  [/^#\/playground$/, playgroundView],
  [/^#\/owners$/, ownersView],
];

const main = byId("main");
let signedIn = new AbortController();
let visit = new AbortController();
let owner = "";

function show() {
  visit.abort();
  visit = new AbortController();
  clearFailure();
  const [address = "", query] = (location.hash.length > 2 ? location.hash : "#/runs").split(/\?(.*)/);
  for (const link of byId("bar").querySelectorAll("nav a")) {
    link.ariaCurrent = address.startsWith(link.getAttribute("href") ?? "") ? "page" : null;
  }
  const page = new Page(main, visit.signal, address, Object.fromEntries(new URLSearchParams(query)));
  const route = routes.find(([pattern]) => pattern.test(address));
  if (route) route[1](page, route[0].exec(address)?.[1] ?? "");
  else page.notFound();
  scrollTo(0, 0);
  return page;
}

/** @param {API.Session} session */
function enter(session) {
  signedIn = new AbortController();
  owner = session.owner.name;
  useDraftsOf(session.owner.id);
  update(byId("owner"), owner);
  byId("owners").hidden = !session.owner.operator;
  byId("bar").hidden = false;
  addEventListener("hashchange", () => show().focus(), { signal: signedIn.signal });
  countApprovals(signedIn.signal);
  return show();
}

/** @param {string} [reason] */
function leave(reason) {
  signedIn.abort();
  visit.abort();
  clearFailure();
  byId("bar").hidden = true;
  signInView(main, reason, (session) => enter(session).focus());
}

byId("skip").onclick = (event) => {
  event.preventDefault(); // the address names the view, so it must not become #main
  main.focus();
};
byId("sign-out").onclick = action("Could not sign out", async () => {
  await signOut();
  forgetDrafts();
  leave();
  history.replaceState(null, "", "#/runs");
});
// The browser's tabs share one cookie, so another tab may have put a session in this one's place.
sessionEvents.addEventListener("ended", () => {
  const before = owner;
  signedIn.abort();
  visit.abort();
  signIn().then((session) => {
    enter(session);
    if (owner !== before) alertOf(`You are now signed in as ${owner}`, `A sign-in in another tab ended ${before}'s session here.`);
  }, () => leave("Your session has ended. Sign in again."));
});

signIn().then(enter, (error) => leave(error instanceof Failure && error.status === 401 ? undefined : messageOf(error)));
