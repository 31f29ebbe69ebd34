// Apps and tool groups.

import {
  api,
  at,
  button,
  client,
  confirmed,
  deleteButton,
  empty,
  h,
  iconButton,
  item,
  toggle,
} from "./kit.js";

const capital = (text) => text[0].toUpperCase() + text.slice(1);

export async function apps(page) {
  const act = (method, path) => () => api(method, path).then(page.reload);
  const rows = (await api("GET", "/api/apps")).apps.map(({ name, title, version, path, running, crash }) =>
    item(
      {
        symbol: "apps",
        title: `${title} ${version}`.trim(),
        isBad: Boolean(crash),
        open: () => page.go("file", path),
        detail: running ? "Running on the device" : crash ? `Crashed: ${crash}` : path.replace("/flash/apps/", ""),
      },
      running
        ? iconButton("stop", `Stop ${title}`, act("POST", at("apps", name, "/stop")))
        : iconButton("run", `Run ${title}`, act("POST", at("apps", name, "/run"))),
      deleteButton(title, act("DELETE", at("apps", name))),
    ),
  );
  page.layout(
    { title: "Apps", actions: [iconButton("plus", "Install an app", () => page.go("install"))] },
    rows.length ? rows : empty("No apps yet", "Ask for one in Chat, such as “make me a dice app”."),
  );
}

export async function tools(page) {
  const { groups } = await api("GET", "/api/groups");
  const config = await api("GET", "/api/config");
  const rows = groups.map(({ name, summary, tools, enabled }) =>
    h(
      "div.stack",
      {},
      item(
        { title: capital(name), detail: capital(summary) },
        toggle(name, enabled, (enabled) => api("PUT", at("groups", name), { enabled })),
      ),
      h("details", {}, h("summary", {}, "Its tools"), tools.join(", ") || "Not loaded yet"),
    ),
  );
  const unpair = async () => {
    const warning = h("p.muted", {}, "Its schedules and permissions end, and it needs a new code.");
    if (await confirmed("Unpair this browser?", warning, "Unpair")) {
      await api("DELETE", "/api/pairing").then(client.onUnpaired);
    }
  };
  page.layout(
    { title: "Tools" },
    h("small", {}, "The agent cannot use a group that is switched off."),
    rows,
    h(
      "div.card",
      {},
      h("h2", {}, `tabclaw ${config.version}`),
      h("small.text", {}, `Model: ${config.model || "not set"}\nPaired as ${config.paired_as}`),
      button("Unpair this browser", unpair),
    ),
  );
}
