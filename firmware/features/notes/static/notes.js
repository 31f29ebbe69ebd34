// The Web UI's Notes tab.

import { file } from "./editor.js";
import { askFor } from "./forms.js";
import {
  api,
  button,
  deleteButton,
  empty,
  follow,
  guarded,
  h,
  icon,
  iconButton,
  item,
} from "./kit.js";

const LIST = "M3 7l2 2 4-4M3 17l2 2 4-4M13 7h8M13 17h8";
const PIN = "M12 16v6M8 3h8M9 3v7l-3 4v2h12v-2l-3-4V3";
const CROSS = "M6 6l12 12M18 6L6 18";
const CHANGES = "/api/notes/changes";

const ask = (op, name, more) => api("POST", "/api/notes", { op, name, ...more });

async function notes(page) {
  const create = async () => {
    const name = h("input", { ariaLabel: "Name", placeholder: "Shopping" });
    const made = await askFor("New note", name, "Create", (text) => ask("new", text));
    if (made) page.go("note", made.name);
  };
  const hint = "Ask the agent to “add eggs to my shopping list”, or start a note here.";
  const { body } = page.layout({ title: "Notes", actions: [iconButton("plus", "New note", create)] });
  await follow(page, CHANGES, async () => {
    const { notes, pinned } = await api("GET", "/api/notes");
    const rows = notes.map(({ name, title }) =>
      item(
        {
          symbol: name === pinned ? PIN : LIST,
          title,
          detail: name === pinned && "On the home screen",
          open: () => page.go("note", name),
        },
        deleteButton(title, () => ask("delete", name)),
      ),
    );
    const nothing = empty("No notes yet", hint, button("Add note", create, "primary"));
    body.replaceChildren(...(rows.length ? rows : [nothing]));
  });
}

async function note(page, name) {
  const back = () => page.go("notes");
  const list = h("div.entries");
  let rows = new Map();
  let queue = Promise.resolve();
  let waiting = 0;

  /** One at a time, and drawn after the last, so that quick taps are not undone on the way. */
  function act(op, more) {
    waiting += 1;
    const answer = queue.then(() => ask(op, name, more)).finally(() => (waiting -= 1));
    queue = answer.catch(() => {});
    return answer.then((now) => waiting || draw(now));
  }

  function row(kind, text) {
    if (kind !== "item") return h(kind === "heading" ? "h2" : "p", {}, text);
    const box = h("input.tick", { type: "checkbox" });
    const change = (op) => act(op, { text, at: element.at });
    const element = h(
      "div.item",
      {},
      h("label.what", {}, box, h("span", {}, text)),
      iconButton(CROSS, `Remove ${text}`, () => change("remove")),
    );
    box.onchange = guarded(() => {
      const { checked } = box;
      return change(checked ? "tick" : "untick").catch((error) => {
        box.checked = !checked;
        throw error;
      });
    });
    return Object.assign(element, { box });
  }

  /** A row that stays is left in place: a finger may be on it. */
  function draw({ title, lines, is_pinned }) {
    const old = rows;
    rows = new Map();
    for (const [at, kind, text, isTicked] of lines) {
      let key = `${kind} ${text}`;
      while (rows.has(key)) key += "\n";
      const element = Object.assign(old.get(key) ?? row(kind, text), { at });
      if (element.box) element.box.checked = isTicked;
      rows.set(key, element);
    }
    for (const [key, element] of old) if (!rows.has(key)) element.remove();
    let next = list.firstChild;
    for (const element of rows.values()) {
      if (element === next) next = next.nextSibling;
      else list.insertBefore(element, next);
    }
    heading.textContent = title;
    pin.ariaPressed = String(is_pinned);
    nothing.hidden = lines.length > 0;
    clear.hidden = !lines.some(([, , , isTicked]) => isTicked);
  }

  const pin = iconButton(PIN, "Pin to the home screen", () =>
    act(pin.ariaPressed === "true" ? "unpin" : "pin"),
  );
  const edit = iconButton("pencil", "Edit", () => page.go("edit-note", name));
  const clear = Object.assign(button("Clear ticked", () => act("clear")), { hidden: true });
  const nothing = Object.assign(empty("Nothing on it", "Add an item below."), { hidden: true });
  const field = h("input", { ariaLabel: "Add an item", placeholder: "Add an item", required: true });
  const add = h("button.icon.primary", { ariaLabel: "Add" }, icon("plus"));
  const footer = h("form.composer", {}, field, add);
  footer.onsubmit = guarded(async (event) => {
    event.preventDefault();
    const text = field.value;
    field.value = "";
    field.focus();
    await act("add", { text }).catch((error) => {
      field.value ||= text;
      throw error;
    });
    body.scrollTop = body.scrollHeight;
  });
  const frame = { title: "", back, actions: [], footer };
  const { heading, body } = page.layout(frame, list, nothing, clear);
  heading.after(pin, edit);
  await follow(page, CHANGES, () =>
    act("read").catch((error) => {
      if (error.status !== 404) throw error;
      if (!page.signal.aborted) back();
    }),
  );
}

async function editNote(page, name) {
  const { path, title, max_bytes } = await ask("read", name);
  await file(page, path, { title, maxBytes: max_bytes, back: () => page.go("note", name) });
}

const pages = { notes, note, "edit-note": editNote };
export const tab = { title: "Notes", symbol: LIST, rank: 14, pages };
