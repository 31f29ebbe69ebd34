// All that a guest's browser shows: one conversation.

import { Chat } from "./chat.js";
import { api, client, confirmed, h, iconButton } from "./kit.js";

const ROOT = "/api/guest";
const LEAVE = "M10 4H5v16h5M10 12h10M16 8l4 4-4 4";
const INVITATION = "You are a guest. The owner can read this chat, and approves what it changes.";

async function chat(page) {
  const open = (afresh) => api("POST", ROOT, { afresh });
  async function leave() {
    const warning = h("p.muted", {}, "To chat again, you will need a new code.");
    if (!(await confirmed("Unpair this browser?", warning, "Unpair"))) return;
    await api("DELETE", `${ROOT}/pairing`);
    client.onUnpaired();
  }
  const actions = [
    iconButton("plus", "New chat", () => open(true).then(page.reload)),
    iconButton(LEAVE, "Unpair this browser", leave),
  ];
  const { id } = await open(false);
  new Chat(page, id, { root: ROOT, actions, invitation: INVITATION, onGone: page.reload });
}

export const tab = { title: "Chat", symbol: "chat", rank: 10, pages: { chat } };
