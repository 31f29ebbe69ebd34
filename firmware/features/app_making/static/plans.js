// The card in the chat on which the owner answers a new app's questions, and confirms its plan.

import { addedCards } from "./chat.js";
import { api, button, h } from "./kit.js";

const MAX_ANSWER_CHARS = 200;

function question({ question, options }, name) {
  const radio = (value) => h("input", { type: "radio", name, value });
  const other = radio("");
  const own = h("input", {
    placeholder: "Something else…",
    ariaLabel: `Your own answer: ${question}`,
    maxLength: MAX_ANSWER_CHARS,
    oninput: () => Object.assign(other, { checked: true, value: own.value.trim() }),
  });
  other.ariaLabel = "Something else";
  return h(
    "fieldset",
    {},
    h("legend", {}, question),
    options.map((option) => h("label.choice", {}, radio(option), option)),
    h("div.choice", {}, other, own),
  );
}

function card({ session_id, revision, title, summary, questions }, chat) {
  const path = `/api/plans/${session_id}/${revision}`;
  const answers = () => questions.map((_, index) => new FormData(form).get(index));
  const confirm = async () => (await api("POST", path, { answers: answers() })).text;
  const build = button("Build it", async () => chat.sendOrKeep(await confirm()), "primary");
  const left = h("small");
  const count = () => {
    const open = answers().filter((answer) => !answer).length;
    build.disabled = open > 0;
    left.textContent = `${questions.length - open} of ${questions.length} answered`;
  };
  const cancel = button("Cancel", () => api("DELETE", path));
  const form = h(
    "form.card.plan",
    { oninput: count, onsubmit: () => false },
    h("h2", {}, title),
    h("p.muted", {}, summary),
    questions.map(question),
    left,
    h("div.buttons", {}, cancel, build),
  );
  count();
  return form;
}

addedCards.push(async (chat) => {
  const plan = await api("GET", `/api/plans/${chat.id}`);
  return plan.pending && { key: `plan ${plan.revision}`, build: () => card(plan, chat) };
});
