// The chat, which follows the device's live stream, and the list of conversations.

import { Composer, forgetDraft } from "./composer.js";
import { api, button, deleteButton, empty, h, iconButton, item, pause, send } from "./kit.js";
import { markdown } from "./markdown.js";
import { approvalCard, row, setbackCard, unsentCard } from "./rows.js";

const RECONNECT_MS = 700;
const SILENCE_MS = 20_000; // The device sends a line at least every 8 s.
const NEAR_END_PX = 80;
const NEWEST = 24; // As many as /api/sessions/newest gives.
const INVITATION = "Ask a question, set a reminder, or have me write an app.";

/** Features' functions. While a Chat is idle, each may give it a card: a `key` and a `build`. */
export const addedCards = [];

export async function conversations(page, all) {
  const { sessions } = await api("GET", all ? "/api/sessions" : "/api/sessions/newest");
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const rows = sessions.map(({ id, title, updated }) =>
    item(
      { title, detail: when.format(updated * 1000), open: () => page.go("chat", id) },
      deleteButton(title, async () => {
        await api("DELETE", `/api/sessions/${id}`);
        forgetDraft(id);
        page.reload();
      }),
    ),
  );
  if (!all && rows.length === NEWEST) {
    rows.push(button("Show all", () => page.go("conversations", "all")));
  }
  const actions = [iconButton("plus", "New chat", () => page.go("chat", "new"))];
  page.layout({ title: "Conversations", back: () => page.go("chat"), actions }, rows);
}

/** The lines of a stream, until it ends, falls silent, or `signal` aborts. */
async function* lines(path, signal) {
  const ending = new AbortController();
  const end = () => ending.abort();
  let timer = setTimeout(end, SILENCE_MS);
  signal.addEventListener("abort", end);
  try {
    const { body } = await send("GET", path, undefined, ending.signal);
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", piece; !(piece = await reader.read()).done; ) {
      clearTimeout(timer);
      timer = setTimeout(end, SILENCE_MS);
      const whole = (rest + piece.value).split("\n");
      rest = whole.pop();
      yield* whole;
    }
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
    end();
  }
}

export class Chat {
  rows = h("div.rows", { role: "log" });
  streamed = h("div", { hidden: true });
  phase = h("p.phase.muted", { hidden: true });
  foot = h("div.rows");
  earlier = button("Earlier messages", () => this.loadEarlier());
  composer = new Composer(
    (text) => this.send(text),
    () => this.takeBack("POST", "/stop"),
  );
  cards = new Map();
  text = "";

  /** `id` is 0 for a new conversation, which the device makes at the first message. */
  constructor(page, id, { root, actions, invitation, onGone, added = [] }) {
    Object.assign(this, { page, id, root, onGone, added });
    this.greeting = empty("What can I do for you?", invitation);
    const frame = { title: id ? "" : "New chat", actions, footer: this.composer.element };
    const { greeting, earlier, rows, streamed, phase, foot } = this;
    Object.assign(this, page.layout(frame, greeting, earlier, rows, streamed, phase, foot));
    earlier.hidden = true;
    greeting.hidden = id !== 0;
    this.composer.enter(id);
    if (id) this.follow();
  }

  get path() {
    return `${this.root}/${this.id}`;
  }

  async send(text) {
    if (!this.id) {
      localStorage.session = this.id = (await api("POST", this.root)).id;
      this.composer.enter(this.id);
      if (!this.page.signal.aborted) history.replaceState(null, "", `#chat/${this.id}`);
      this.follow();
    }
    await api("POST", `${this.path}/messages`, { text });
    this.body.scrollTop = this.body.scrollHeight;
  }

  sendOrKeep(text) {
    return this.send(text).catch((error) => {
      this.composer.add(text);
      throw error;
    });
  }

  async takeBack(method, route) {
    this.composer.add((await api(method, this.path + route)).text);
  }

  /** The device ends the stream whenever it needs the socket, so this connects again. */
  async follow() {
    const { signal } = this.page;
    for (; !signal.aborted; await pause(RECONNECT_MS)) {
      if (document.hidden) continue;
      try {
        for await (const line of lines(`${this.path}/live`, signal)) {
          const { view, text } = JSON.parse(line);
          if (view?.deleted) return this.onGone();
          if (view) await this.show(view);
          else if (text) this.stream(text);
        }
      } catch (error) {
        if (error.status === 404) return this.onGone();
        this.keepingEnd(() => this.setPhase("Reconnecting to the device"));
      }
    }
  }

  async show(view) {
    const [takeNews, cards] = [await this.fetchNews(view.revision), await this.cardsOf(view)];
    this.heading.textContent = view.title;
    this.composer.stopButton.hidden = !view.phase;
    this.text = view.text;
    this.keepingEnd(() => {
      takeNews();
      this.drawText();
      this.setPhase(view.running ? view.phase : "");
      this.showCards(cards);
      this.greeting.hidden = Boolean(this.rows.firstChild || view.phase || cards.length);
    });
  }

  /** Gives the function that adds the new rows, so that those in the page stay as they are. */
  async fetchNews(revision) {
    if (revision === this.end) return () => {};
    const after = revision > this.end ? this.end : 0;
    const history = await api("GET", `${this.path}/messages?after=${after}`);
    return () => {
      this.end = history.end;
      if (after && history.before === null) this.rows.append(...history.messages.flatMap(row));
      else this.rows.replaceChildren(...this.take(history));
    };
  }

  async cardsOf({ unsent, approvals, setback, phase }) {
    const card = (key, build) => ({ key: JSON.stringify(key), build });
    const takeBack = ({ id }) => this.takeBack("DELETE", `/unsent/${id}`);
    const resume = () => api("POST", `${this.path}/resume`);
    return [
      ...(phase ? [] : await Promise.all(this.added.map((find) => find(this)))),
      setback && card(setback, () => setbackCard(setback, resume)),
      ...unsent.map((each) => card(each, () => unsentCard(each, () => takeBack(each)))),
      ...approvals.map((each) => card(each.id, () => approvalCard(each, this.id))),
    ].filter(Boolean);
  }

  /** A card that stays is not touched, so it keeps its focus and its answers. */
  showCards(cards) {
    const before = this.cards;
    this.cards = new Map(cards.map(({ key, build }) => [key, before.get(key) ?? build()]));
    for (const [key, element] of before) if (!this.cards.has(key)) element.remove();
    [...this.cards.values()].forEach((element, index) => {
      if (!element.isConnected) this.foot.insertBefore(element, this.foot.children[index]);
    });
  }

  stream(piece) {
    this.text += piece;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.keepingEnd(() => this.drawText());
    });
  }

  drawText() {
    this.streamed.hidden = !this.text;
    this.streamed.replaceChildren(this.text && markdown(this.text, "div.assistant"));
  }

  take({ messages, before }) {
    this.before = before;
    this.earlier.hidden = before === null;
    return messages.flatMap(row);
  }

  async loadEarlier() {
    const history = await api("GET", `${this.path}/messages?before=${this.before}`);
    const below = this.body.scrollHeight - this.body.scrollTop;
    this.rows.prepend(...this.take(history));
    this.body.scrollTop = this.body.scrollHeight - below;
  }

  setPhase(phase) {
    Object.assign(this.phase, { textContent: phase, hidden: !phase });
  }

  /** Stays at the end, unless the reader has scrolled away. A tall new card shows its top. */
  keepingEnd(change) {
    const { scrollHeight, scrollTop, clientHeight } = this.body;
    const last = this.foot.lastChild;
    change();
    if (scrollHeight - scrollTop - clientHeight >= NEAR_END_PX) return;
    this.body.scrollTop = this.body.scrollHeight;
    const card = this.foot.lastChild;
    if (card !== last && card?.offsetHeight > clientHeight) card.scrollIntoView();
  }
}

export function chat(page, argument) {
  const id = (localStorage.session = Number(argument || localStorage.session) || 0);
  const startNew = () => page.go("chat", "new");
  const actions = [
    iconButton("list", "Conversations", () => page.go("conversations")),
    iconButton("plus", "New chat", startNew),
  ];
  const onGone = () => {
    forgetDraft(id);
    startNew();
  };
  const root = "/api/sessions";
  new Chat(page, id, { root, actions, invitation: INVITATION, onGone, added: addedCards });
}
