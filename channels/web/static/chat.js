// The chat, which follows the device's live stream, and the list of conversations.

import {
  api,
  at,
  button,
  deleteButton,
  empty,
  guarded,
  h,
  icon,
  iconButton,
  item,
  pause,
  send,
  toast,
} from "./kit.js";

const RECONNECT_MS = 700;
const ARM_AFTER_MS = 500; // A finger that was already on its way to that spot must not answer.
const NEAR_END_PX = 80;
const NEWEST = 24; // As many as /api/sessions/newest gives.
const SIGNS = {
  done: "M5 12l5 5 9-10",
  later: "M5 17h14l-2-3v-4a5 5 0 0 0-10 0v4zM10 20h4",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.5",
};
const drafts = new Map();

export async function conversations(page, all) {
  const { sessions } = await api("GET", all ? "/api/sessions" : "/api/sessions/newest");
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const rows = sessions.map(({ id, title, updated }) =>
    item(
      { title, detail: when.format(updated * 1000), open: () => page.go("chat", id) },
      deleteButton(title, () => api("DELETE", `/api/sessions/${id}`).then(page.reload)),
    ),
  );
  if (!all && rows.length === NEWEST) {
    rows.push(button("Show all", () => page.go("conversations", "all")));
  }
  const actions = [iconButton("plus", "New chat", () => page.go("chat", "new"))];
  page.layout({ title: "Conversations", back: () => page.go("chat"), actions }, rows);
}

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
function row(message) {
  if (message.role !== "work") {
    const { role, outcome, content, receipts = [], caveat } = message;
    return [
      h(`p.${role}${outcome === "error" ? ".error" : ""}`, {}, content),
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

function approvalCard({ id, summary, grant, answers, session_id }, sessionId) {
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
    h("p.text", {}, summary),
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

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done;) {
    const whole = (rest + piece.value).split("\n");
    rest = whole.pop();
    yield* whole;
  }
}

class Chat {
  rows = h("div.rows", { role: "log" });
  streamed = h("p.assistant");
  phase = h("p.phase.muted", { hidden: true });
  approvals = h("div.rows");
  greeting = empty(
    "What can I do for you?",
    "Ask a question, set a reminder, or have me write an app.",
  );
  earlier = button("Earlier messages", () => this.loadEarlier());
  field = h("textarea", { placeholder: "Message", ariaLabel: "Message", rows: 1 });
  sendButton = iconButton("send", "Send", () => this.submit(), "primary");
  stopButton = iconButton("stop", "Stop", () => api("POST", `${this.path}/stop`), "primary");
  shown = {};

  /** `id` is 0 for a new conversation, which the device makes at the first message. */
  constructor(page, id) {
    Object.assign(this, { page, id });
    const actions = [
      iconButton("list", "Conversations", () => page.go("conversations")),
      iconButton("plus", "New chat", () => page.go("chat", "new")),
    ];
    const footer = h("div.composer", {}, this.field, this.sendButton, this.stopButton);
    Object.assign(
      this,
      page.layout(
        { title: id ? "" : "New chat", actions, footer },
        this.greeting,
        this.earlier,
        this.rows,
        this.streamed,
        this.phase,
        this.approvals,
      ),
    );
    this.earlier.hidden = this.stopButton.hidden = true;
    this.greeting.hidden = id !== 0;
    this.field.oninput = () => this.setDraft(this.field.value);
    this.field.onkeydown = guarded((event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.sendButton.click();
    });
    this.setDraft(drafts.get(id) ?? "");
    if (id) this.follow();
  }

  get path() {
    return `/api/sessions/${this.id}`;
  }

  setDraft(text) {
    drafts.set(this.id, (this.field.value = text));
    this.field.style.height = "auto";
    this.field.style.height = `${this.field.scrollHeight}px`;
  }

  async submit() {
    const text = this.field.value.trim();
    if (!text) return;
    if (!this.id) {
      localStorage.session = this.id = (await api("POST", "/api/sessions")).id;
      drafts.delete(0);
      history.replaceState(null, "", `#chat/${this.id}`);
      this.follow();
    }
    await api("POST", `${this.path}/messages`, { text });
    if (this.field.value.trim() === text) this.setDraft("");
    this.lastSent = text;
    this.body.scrollTop = this.body.scrollHeight;
  }

  /** The device ends the stream whenever it needs the socket, so this connects again. */
  async follow() {
    const { signal } = this.page;
    for (; !signal.aborted; await pause(RECONNECT_MS)) {
      if (document.hidden) continue;
      try {
        for await (const line of lines(await send("GET", `${this.path}/live`, undefined, signal))) {
          const { view, text } = JSON.parse(line);
          if (view) await this.show(view);
          else this.keepingEnd(() => this.streamed.append(text));
        }
      } catch (error) {
        if (error.status === 404) return this.page.go("chat", "new");
        this.setPhase("Reconnecting to the device");
      }
    }
  }

  async show(view) {
    if (view.deleted) return this.page.go("chat", "new");
    const before = this.shown;
    const history =
      view.revision !== before.revision && (await api("GET", `${this.path}/messages`));
    const ids = (approvals = []) => String(approvals.map(({ id }) => id));
    this.shown = view;
    this.heading.textContent = view.title;
    this.keepingEnd(() => {
      if (history) this.rows.replaceChildren(...this.take(history));
      if (ids(view.approvals) !== ids(before.approvals)) {
        this.approvals.replaceChildren(
          ...view.approvals.map((each) => approvalCard(each, this.id)),
        );
      }
      this.streamed.textContent = view.text;
      this.setPhase(view.phase);
      this.greeting.hidden = Boolean(view.revision || view.phase);
    });
    this.sendButton.hidden = this.sendButton.disabled = Boolean(view.phase);
    this.stopButton.hidden = !view.phase;
    if (view.refusal && view.refusal !== before.refusal) {
      toast(view.refusal);
      this.setDraft(this.field.value || (this.lastSent ?? ""));
    }
  }

  take({ messages, before }) {
    this.before = before;
    this.earlier.hidden = before === null;
    return messages.flatMap(row);
  }

  async loadEarlier() {
    this.rows.prepend(
      ...this.take(await api("GET", `${this.path}/messages?before=${this.before}`)),
    );
  }

  setPhase(phase) {
    Object.assign(this.phase, { textContent: phase, hidden: !phase });
  }

  /** Stays at the end of the conversation, unless the reader has scrolled away. */
  keepingEnd(change) {
    const { scrollHeight, scrollTop, clientHeight } = this.body;
    change();
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) {
      this.body.scrollTop = this.body.scrollHeight;
    }
  }
}

export function chat(page, argument) {
  localStorage.session = Number(argument || localStorage.session) || 0;
  new Chat(page, Number(localStorage.session));
}
