// Pairs the browser, then shows the page that the address names: #tab/argument.

import { channels } from "./channels.js";
import { chat, conversations } from "./chat.js";
import { file } from "./editor.js";
import { files } from "./files.js";
import { tab as guestTab } from "./guest.js";
import { install } from "./install.js";
import {
  api,
  browserName,
  button,
  client,
  codeForm,
  confirmed,
  empty,
  h,
  icon,
  iconButton,
} from "./kit.js";
import { apps, tools } from "./lists.js";

// A tab opens on its first page. A feature's script may export one more as `tab`.
const TABS = [
  { title: "Chat", symbol: "chat", rank: 10, pages: { chat, conversations } },
  { title: "Files", symbol: "files", rank: 20, pages: { files, file } },
  { title: "Apps", symbol: "apps", rank: 30, pages: { apps, install } },
  channels,
  { title: "Tools", symbol: "tools", rank: 90, pages: { tools } },
];
let addedTabs = null;
let leaving = new AbortController();
let shown = null; // The page that is open.

async function pair(code) {
  const { token, role } = await api("POST", "/pair", { code, name: browserName() });
  Object.assign(localStorage, { token, guestToken: role === "guest" ? token : "" });
  show();
}

/** Leaves a dialog or a toast in place, as a slow action may reload the page under it. */
function replacePage(...parts) {
  for (const part of document.querySelectorAll("body > :not(dialog, .toast)")) part.remove();
  document.body.prepend(...parts);
}

async function navigate() {
  document.querySelector("dialog")?.close();
  if (shown?.isUnsaved && localStorage.token) {
    const wanted = location.href;
    history.pushState(null, "", shown.address);
    const warning = h("p.muted", {}, "What you typed here has not been saved.");
    if (!(await confirmed("Discard your changes?", warning, "Discard"))) return;
    history.replaceState(null, "", wanted);
  }
  show();
}

async function loadTabs() {
  const { tabs } = await api("GET", "/api/tabs");
  const scripts = await Promise.all(tabs.map((name) => import(`./${name}.js`)));
  return scripts.flatMap(({ tab }) => tab ?? []);
}

async function show() {
  leaving.abort();
  shown = null;
  const { signal } = (leaving = new AbortController());
  client.token = localStorage.token ?? "";
  if (!client.token) {
    const text = "On the device, open Settings › Channels › Pair, and type the code that it shows.";
    replacePage(codeForm("Pair with tabclaw", text, "Pair", pair));
    return;
  }
  // If this fails, so will the page, which says why.
  const isGuest = localStorage.guestToken === client.token;
  if (!isGuest) addedTabs ??= await loadTabs().catch(() => null);
  if (signal.aborted) return;
  const tabs = isGuest ? [guestTab] : [...TABS, ...(addedTabs ?? [])];
  tabs.sort((one, other) => one.rank - other.rank);
  const pages = Object.assign({}, ...tabs.map((tab) => tab.pages));
  const [address, asked, argument] = location.hash.match(/^#?([^/]*)\/?(.*)$/);
  const name = Object.hasOwn(pages, asked) ? asked : "chat";
  const view = h("div", { id: "view" }, h("main", {}, h("p.empty.muted", {}, "Loading…")));
  replacePage(
    view,
    h(
      "nav",
      { hidden: isGuest },
      tabs.map(({ title, symbol, pages }) => {
        const ariaCurrent = Object.hasOwn(pages, name) ? "page" : null;
        return h("a", { href: `#${Object.keys(pages)[0]}`, ariaCurrent }, icon(symbol), title);
      }),
    ),
  );
  document.querySelector("nav [aria-current]").scrollIntoView({ inline: "center" });
  const page = {
    signal,
    address,
    isUnsaved: false, // While a page sets this, leaving it takes a yes.
    reload: () => location.hash === address && show(),
    go(tab, argument = "") {
      const hash = `#${tab}/${encodeURIComponent(argument)}`;
      if (hash === location.hash) show();
      else location.hash = hash;
    },
    layout({ title, back, actions = [], footer }, ...content) {
      const heading = h("h1", {}, title);
      const body = h("main", {}, ...content);
      const header = h("header", {}, back && iconButton("back", "Back", back), heading, actions);
      view.replaceChildren(header, body, footer ?? "");
      return { heading, body };
    },
  };
  shown = page;
  try {
    await pages[name](page, decodeURIComponent(argument));
  } catch (error) {
    const again = button("Try again", show, "primary");
    view.replaceChildren(h("main", {}, empty("That did not load", error.message, again)));
  }
}

client.onUnpaired = () => {
  localStorage.clear(); // The drafts too: the next to pair may be someone else.
  navigate();
};
addEventListener("hashchange", navigate);
addEventListener("beforeunload", (event) => shown?.isUnsaved && event.preventDefault());
show();
