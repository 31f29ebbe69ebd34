// The Web UI's Servers tab: the MCP servers whose tools the agent may use.

import { form, labelled, plainField } from "./forms.js";
import { api, button, deleteButton, empty, h, iconButton, item } from "./kit.js";

const RACK = "M4 4h16v7H4zM4 13h16v7H4zM8 7.5h.01M8 16.5h.01";
const ABOUT = "An MCP server lends the agent more tools. You approve each call.";

const ask = (op, name, more) => api("POST", "/api/servers", { op, name, ...more });
const listed = async () => (await api("GET", "/api/servers")).servers;
const standing = ({ signed_in, has_token }) =>
  signed_in ? "Signed in" : has_token ? "A token is saved" : "No token or sign-in";

async function servers(page) {
  const add = () => page.go("new-server");
  const rows = (await listed()).map((each) =>
    item(
      {
        symbol: RACK,
        title: each.name,
        detail: `${each.origin}\n${standing(each)}`,
        open: () => page.go("server", each.name),
      },
      deleteButton(each.name, () => ask("remove", each.name).then(page.reload)),
    ),
  );
  page.layout(
    { title: "Tool servers", actions: [iconButton("plus", "New server", add)] },
    ...(rows.length
      ? [h("small", {}, ABOUT), rows]
      : [empty("No servers", ABOUT, button("Add server", add, "primary"))]),
  );
}

async function newServer(page) {
  const taken = (await listed()).map((each) => each.name);
  const name = plainField({ required: true, maxLength: 16, placeholder: "home" });
  const url = plainField({ required: true, inputMode: "url", placeholder: "https://example.com/mcp" });
  const summary = h("input", { maxLength: 48, placeholder: "Lights, heating" });
  const token = plainField({ type: "password" });
  let stored = "";
  const store = async () => {
    if (taken.includes(name.value.trim().toLowerCase().replace(/[\s_]+/g, "-"))) {
      throw new Error("There is a server of that name already.");
    }
    const fields = { url: url.value, summary: summary.value, token: token.value };
    stored = (await ask("add", name.value, fields)).name;
  };
  page.layout(
    { title: "New server", back: () => page.go("servers") },
    form(
      page,
      { action: "Save", store, leave: () => page.go("server", stored) },
      labelled("Name", name),
      labelled("Address", url),
      labelled("What it is for, so the agent knows when to use it", summary),
      labelled("Token, unless it needs none or has a sign-in", token),
    ),
  );
}

async function server(page, name) {
  const facts = (await listed()).find((each) => each.name === name);
  if (!facts) throw new Error("There is no server of that name.");
  const outcome = h("div.entries", { role: "status" });
  const say = (title, text) =>
    outcome.replaceChildren(h("div.card", {}, h("h2", {}, title), h("small.text", {}, text)));

  async function test() {
    try {
      const { protocol, tools, resources } = await ask("test", name);
      const names = tools.map((tool) => tool.split("_").slice(2).join("_"));
      const count = `${tools.length} tool${tools.length === 1 ? "" : "s"}`;
      say(`${count}${resources ? " and resources" : ""}, MCP ${protocol}`, names.join("\n"));
    } catch (error) {
      say("It cannot be used", error.message);
    }
  }

  function askForClient(why) {
    const [id, secret] = [plainField({ required: true }), plainField({ type: "password" })];
    let url = "";
    const store = async () => {
      ({ url } = await ask("sign_in", name, { client_id: id.value, client_secret: secret.value }));
    };
    outcome.replaceChildren(
      form(
        page,
        { action: "Continue", busy: "Asking it…", store, leave: () => location.assign(url) },
        h("p.muted", {}, why),
        labelled("Client ID", id),
        labelled("Client secret, if it has one", secret),
      ),
    );
  }

  async function signIn() {
    try {
      location.assign((await ask("sign_in", name)).url);
    } catch (error) {
      if (error.code === "needs_client") askForClient(error.message);
      else say("Not signed in", error.message);
    }
  }

  const about = [facts.summary, standing(facts)].filter(Boolean).join("\n");
  page.layout(
    { title: name, back: () => page.go("servers") },
    h("div.card", {}, facts.origin, h("small.text", {}, about)),
    h(
      "div.buttons",
      {},
      button("Test", test),
      facts.signed_in && button("Sign out", () => ask("sign_out", name).then(page.reload)),
      button("Sign in", signIn, facts.signed_in ? "plain" : "primary"),
    ),
    outcome,
  );
}

const pages = { servers, server, "new-server": newServer };
export const tab = { title: "Servers", symbol: RACK, rank: 85, pages };
