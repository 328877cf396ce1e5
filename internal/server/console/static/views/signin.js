// Trading an owner's token for a session. The token is sent once and kept nowhere.

import { Failure, signIn } from "../api.js";
import { h } from "../dom.js";
import { code, muted, notice } from "../parts/blocks.js";
import { field } from "../parts/field.js";
import { form } from "../parts/form.js";

/** @param {HTMLElement} main @param {string | undefined} reason @param {(session: API.Session) => void} enter */
export function signInView(main, reason, enter) {
  const token = h("input", { name: "token", type: "password", required: true, autocomplete: "off", class: "mono" });
  const submit = async () => {
    const text = token.value.trim();
    const wrong = new Error("This server knows no owner with that token.");
    token.value = "";
    token.focus();
    if (!/^[!-~]+$/.test(text)) throw wrong; // it could not go in a header
    enter(await signIn(text).catch((error) => Promise.reject(error instanceof Failure && error.status === 401 ? wrong : error)));
  };
  document.title = "Sign in · Adjutant";
  main.replaceChildren(h("div", { class: "sign-in card" },
    h("img", { src: "icon.svg", alt: "", width: 40, height: 40 }),
    h("div", {}, h("h1", {}, "Sign in to Adjutant"), muted("See what your agents run, answer their requests and revoke their authority.")),
    h("div", { role: "alert" }, reason && notice("warn", reason)),
    form("Sign in", submit,
      field("Owner token", token, ["The server prints one when it first starts. For another, run ", code("adjutant-server token NAME"), "."]))));
  token.focus();
}
