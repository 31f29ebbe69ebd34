// The Channels tab: what is connected, and a switch for each channel that is set up.

import { api, at, h, item, pause, toggle } from "./kit.js";

const SIGNAL = "M12 12v8M8.5 15a5 5 0 1 1 7 0M5.5 18a9 9 0 1 1 13 0";
const STATES = { off: "Off", connecting: "Connecting…", online: "On", failed: "Not connected" };
const HOW = "Set these up on the device, in Settings › Channels or Configure from computer.";
const CONNECTING_MS = 1500;

async function list(page) {
  const { channels, crowding } = await api("GET", "/api/channels", undefined, page.signal);
  const setUp = channels
    .filter(({ is_set_up }) => is_set_up)
    .map(({ name, title, state, detail, enabled }) =>
      item(
        { title, detail: `${STATES[state]}\n${detail}`.trim(), isBad: state === "failed" },
        name !== "web" &&
          toggle(title, enabled, (enabled) =>
            api("PUT", at("channels", name), { enabled }).then(page.reload),
          ),
      ),
    );
  const others = channels
    .filter(({ is_set_up }) => !is_set_up)
    .map(({ title, summary }) => item({ title, detail: summary }));
  page.layout(
    { title: "Channels" },
    crowding &&
      h("div.card.approval", { role: "alert" }, h("h2", {}, "Too many are on"), h("p", {}, crowding)),
    setUp,
    others.length && h("small", {}, HOW),
    others,
  );
  if (channels.some(({ state }) => state === "connecting")) {
    pause(CONNECTING_MS).then(() => page.signal.aborted || page.reload());
  }
}

export const channels = { title: "Channels", symbol: SIGNAL, rank: 85, pages: { channels: list } };
