// Set-up from a browser. The device describes the form, and keeps what is sent until a tap there.

import { api, button, client, codeForm, empty, h, pause } from "./kit.js";
import { draft, setupForm } from "./setup-form.js";

const POLL_MS = 1000;
const TITLE = "Configure tabclaw";
const KEPT = "What you typed is kept.";
const REOPEN = `On the device, open Settings › Configure from computer, or tap Start again. ${KEPT}`;
const NOTICES = {
  pending: ["Now confirm on the device", "Nothing is saved until you tap Save there."],
  joining: [
    "The device is trying the network",
    "If it cannot join, it comes back and this page says why. If it joins, its screen says so.",
  ],
  away: ["The device does not answer", "Its screen says whether the settings were saved."],
};

const show = (...parts) => document.body.replaceChildren(...parts);
const notice = (...parts) => show(h("main", {}, empty(...parts)));
const isClosed = (error) => [401, 404].includes(error.status);

function askForCode(text = "Type the code on the device's screen.") {
  show(codeForm(TITLE, text, "Continue", unlock));
}

async function unlock(code) {
  const described = await api("POST", "/setup/unlock", { code });
  sessionStorage.setupToken = client.token = described.token;
  showForm(described);
}

function showForm(described, refusal) {
  const form = setupForm(described, send);
  show(h("header", {}, h("h1", {}, TITLE)), form.element);
  if (refusal) form.complain(`Wi-Fi: ${refusal} The device has kept its network.`);

  async function send(changes) {
    try {
      await api("POST", "/setup/proposal", changes);
      sessionStorage.sent = changes.wifi ? "wifi" : "settings";
      await follow();
    } catch (error) {
      if (isClosed(error)) askForCode(`Set-up has closed. ${REOPEN}`);
      else form.complain(error.status ? error.message : `${error.message} ${REOPEN}`);
    }
  }
}

/** The token is the Web UI's too, once the owner has agreed to that on the device. */
async function isPaired() {
  const isKnown = await api("GET", "/api/config").catch(() => false);
  if (isKnown) localStorage.token = client.token;
  return Boolean(isKnown);
}

async function showSaved() {
  draft.clear();
  const chat = button("Start chatting", () => location.assign("/"), "primary");
  if (await isPaired()) notice("Saved", "This browser is paired with the device.", chat);
  else notice("Saved", "To chat from here, tap “Chat on a phone” on the device.");
}

/** Shows where the session stands, until that is for the person to change. */
async function follow() {
  for (; ; await pause(POLL_MS)) {
    const { state, refusal } = await api("GET", "/setup/state", undefined, timeout()).catch(
      (error) => ({ state: isClosed(error) ? "closed" : "away" }),
    );
    if (state === "saved" || (state === "closed" && (await isPaired()))) return showSaved();
    if (state === "discarded") return askForCode(`Nothing was changed. ${REOPEN}`);
    if (state === "closed") return askForCode(`Set-up has closed. ${REOPEN}`);
    if (state === "refused") draft.clear("wifi");
    if (state === "editing" || state === "refused") {
      return showForm(await api("GET", "/setup/form"), state === "refused" && refusal);
    }
    notice(...NOTICES[state === "away" && sessionStorage.sent === "wifi" ? "joining" : state]);
  }
}

/** A device that has left the network sends no refusal. */
const timeout = () => AbortSignal.timeout(10 * POLL_MS);

function start() {
  client.token = sessionStorage.setupToken ?? "";
  if (client.token && !location.hash) follow();
  else askForCode();
}

addEventListener("hashchange", start); // A new code was scanned into this tab.
start();
