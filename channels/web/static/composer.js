// The field that a message is typed in. Each conversation's draft is kept in the browser.

import { h, iconButton } from "./kit.js";

// A phone's keyboard has no Shift+Enter, so there Enter breaks the line.
const PHONE = "(pointer: coarse), (max-width: 480px)";

export const forgetDraft = (id) => localStorage.removeItem(`draft ${id}`);

export class Composer {
  field = h("textarea", { placeholder: "Message", ariaLabel: "Message", rows: 1 });

  /** `send` fails if the device did not take the text, which then stays. */
  constructor(send, stop) {
    this.sendButton = iconButton("send", "Send", () => this.submit(send), "primary");
    this.stopButton = iconButton("stop", "Stop", stop, "stop");
    this.stopButton.hidden = true;
    this.element = h("div.composer", {}, this.field, this.stopButton, this.sendButton);
    this.field.oninput = () => this.keep();
    this.field.onkeydown = (event) => {
      const isPlain = !event.shiftKey && !matchMedia(PHONE).matches;
      if (event.key !== "Enter" || event.isComposing) return;
      if (!isPlain && !event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.sendButton.click();
    };
  }

  /** What has been typed so far goes along, as when a new conversation gets its id. */
  enter(id) {
    if (this.id !== undefined) forgetDraft(this.id);
    this.id = id;
    this.add(localStorage[`draft ${id}`]);
  }

  add(text) {
    this.field.value = [this.field.value, text].filter(Boolean).join("\n");
    this.keep();
  }

  keep() {
    const { field, id } = this;
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight}px`;
    if (field.value) localStorage[`draft ${id}`] = field.value;
    else forgetDraft(id);
  }

  async submit(send) {
    const typed = this.field.value;
    if (!typed.trim()) return;
    await send(typed.trim());
    if (this.field.value.startsWith(typed)) this.field.value = this.field.value.slice(typed.length);
    this.keep();
  }
}
