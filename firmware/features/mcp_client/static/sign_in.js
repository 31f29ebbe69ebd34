// Leads to a tool server's sign-in, and hands the device the answer that comes back.

import { api, button, empty, h } from "./kit.js";

const PASTE =
  "That opens a new tab, and ends on a page that cannot load. Copy its address, and paste it here.";

const show = (...content) => document.body.replaceChildren(h("main", {}, empty(...content)));
const wayBack = () =>
  localStorage.token && button("Back to tabclaw", () => location.replace("/#servers"), "primary");

async function finish(query) {
  show("Signing in…", "");
  const { name } = await api("POST", "/oauth/finish", Object.fromEntries(new URLSearchParams(query)));
  show("Signed in", `The agent can now use ${name}.`, wayBack());
}

function fail(error) {
  show("Not signed in", error.message, wayBack());
}

function pasteForm() {
  const field = h("input", { ariaLabel: "Address", placeholder: "http://127.0.0.1…", required: true });
  Object.assign(field, { pattern: ".*[?&]state=.+", title: "The whole address, with its “state=”" });
  const form = h("form.card", {}, h("small", {}, PASTE), field, h("button", {}, "Finish"));
  form.onsubmit = (event) => {
    event.preventDefault();
    finish(field.value.trim().match(/\?([^#]*)/)?.[1]).catch(fail);
  };
  return form;
}

async function start(key) {
  const { name, url, is_pasted } = await api("POST", "/oauth/start", { key });
  const go = () => (is_pasted ? open(url, "_blank", "noopener") : location.assign(url));
  const about = `You sign in at ${new URL(url).host}. The device never sees your password.`;
  show(`Sign in to ${name}`, about, button("Continue", go, "primary"), is_pasted && pasteForm());
}

const { search, hash } = location;
if (search) history.replaceState(null, "", location.pathname); // The code is good only once.
(search ? finish(search) : start(hash.slice(1))).catch(fail);
addEventListener("hashchange", () => location.reload());
