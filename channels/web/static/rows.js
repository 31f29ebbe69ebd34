// What a conversation shows: its rows, and the cards below them.

import { api, at, button, h, icon } from "./kit.js";
import { markdown } from "./markdown.js";

const ARM_AFTER_MS = 500; // A finger that was already on its way to that spot must not answer.
const SIGNS = {
  done: "M5 12l5 5 9-10",
  later: "M5 17h14l-2-3v-4a5 5 0 0 0-10 0v4zM10 20h4",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.5",
};

function receipt({ text, kind, app }) {
  const open = () => api("POST", at("apps", app, "/run"));
  return h(
    `div.receipt.${kind}`,
    {},
    icon(SIGNS[kind]),
    h("span", {}, text),
    app && Object.assign(button("Open", open), { title: "Open it on the device" }),
  );
}

/** Receipts stand in boxes of their own, which a model's text cannot make. */
export function row(message) {
  if (message.role !== "work") {
    const { role, outcome, content, receipts = [], caveat } = message;
    return [
      role === "assistant"
        ? markdown(content, "div.assistant")
        : h(`p.${role}${outcome === "error" ? ".error" : ""}`, {}, content),
      ...receipts.map(receipt),
      ...(caveat ? [h("small.caveat", {}, caveat)] : []),
    ];
  }
  const steps = `${message.steps} step${message.steps === 1 ? "" : "s"}`;
  return h(
    "details",
    {},
    h("summary", {}, steps),
    message.log.map(([, line]) => h("p", {}, line)),
  );
}

export function approvalCard({ id, summary, grant, answers, session_id }, sessionId) {
  const answer = (text, answer, kind) => {
    const choice = button(text, () => api("POST", `/api/approvals/${id}`, { answer }), kind);
    choice.disabled = true;
    setTimeout(() => (choice.disabled = false), ARM_AFTER_MS);
    return choice;
  };
  return h(
    "div.card.approval",
    {},
    h("h2", {}, "Allow this?"),
    session_id !== sessionId && h("small", {}, "Asked in another conversation"),
    h("p.text.asked", { tabIndex: 0 }, summary),
    h("div.buttons", {}, answer("Deny", "deny"), answer("Allow once", "once", "primary")),
    answers.includes("chat") && h("small", {}, `Or allow “${grant}” without asking:`),
    answers.includes("chat") &&
      h(
        "div.buttons",
        {},
        answer("For this chat", "chat"),
        answers.includes("always") && answer("Always", "always"),
      ),
  );
}

export const unsentCard = ({ text, status }, takeBack) =>
  h(
    "div.rows.unsent",
    {},
    text && h("p.user", {}, text),
    h("div", {}, h("small", {}, status), button(text ? "Edit" : "Cancel", takeBack)),
  );

export const setbackCard = ({ notice, action }, resume) =>
  h(
    "div.rows",
    {},
    notice && h("p.notice.error", {}, notice),
    h("div.buttons", {}, button(action, resume, "primary")),
  );
