// The editor of a text file, which the agent may change meanwhile.

import { button, empty, h, iconButton, send } from "./kit.js";
import { MAX_EDITED_BYTES, at, download, isTable, nameOf, parentOf, save } from "./paths.js";

/** A file's contents. `text` has LF for each line's end, as a text area does, or is null. */
async function load(path) {
  const response = await send("GET", at("/content", path));
  const opened = { blob: await response.blob(), tag: response.headers.get("ETag"), text: null };
  try {
    if (opened.blob.size <= MAX_EDITED_BYTES) {
      const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
      opened.raw = decoder.decode(await opened.blob.arrayBuffer());
      if (!opened.raw.includes("\0")) {
        opened.text = opened.raw.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
      }
    }
  } catch {
    // It is not text.
  }
  return opened;
}

/** `text` with the BOM of `raw`. A line ends as it did there, and a new one as the first did. */
function styledAs(raw, text) {
  const bom = raw.startsWith("\uFEFF") ? "\uFEFF" : "";
  const ends = new Map();
  const usual = raw.match(/\r\n?|\n/)?.[0] ?? "\n";
  const pieces = raw.slice(bom.length).split(/(\r\n?|\n)/);
  for (let index = pieces.length - 3; index >= 0; index -= 2) {
    if (!ends.has(pieces[index])) ends.set(pieces[index], []);
    ends.get(pieces[index]).push(pieces[index + 1]);
  }
  const lines = text.split("\n");
  const last = lines.pop();
  return bom + lines.map((line) => line + (ends.get(line)?.pop() ?? usual)).join("") + last;
}

/** An edit of `seen`, with the lines that another has added or removed since. */
function merged(seen, mine, now) {
  let added = now.slice(seen.length).replace(/^\n+/, "");
  if (!now.startsWith(seen)) {
    const [old, current] = [seen, now].map((text) => new Set(text.split("\n")));
    const lines = mine.split("\n").filter((line) => !line || !old.has(line) || current.has(line));
    const fresh = now.split("\n").filter((line) => !old.has(line) && !lines.includes(line));
    [mine, added] = [lines.join("\n"), fresh.map((line) => `${line}\n`).join("")];
  }
  return mine + (mine && added && !mine.endsWith("\n") ? "\n" : "") + added;
}

/** The editor. Another tab that borrows it gives its own way `back`, and the file's limit. */
export async function file(page, path, borrowed = {}) {
  let opened = await load(path);
  const { back = () => page.go("files", parentOf(path)), title = nameOf(path) } = borrowed;
  if (opened.text === null) {
    const offer = button("Download", () => download(path), "primary");
    const why = "It is too large, or is not UTF-8 text.";
    page.layout({ title, back }, empty("No preview", why, offer));
    return;
  }
  const editor = h("textarea.editor", {
    ariaLabel: "Contents",
    spellcheck: false,
    autocapitalize: "none",
  });
  const takeInChanges = async () => {
    const now = await load(path).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (!now || now.text === null) {
      opened.tag = null;
      throw new Error(`${title} was deleted or replaced meanwhile. Save again to put this there.`);
    }
    editor.value = merged(opened.text, editor.value, now.text);
    editor.scrollTop = editor.scrollHeight;
    opened = now;
    throw new Error(`${title} has changed meanwhile. Both changes are here now. Check, then save.`);
  };
  const leave = () => {
    page.isUnsaved = false;
    back();
  };
  const store = () => {
    const body = new Blob([styledAs(opened.raw, editor.value)]);
    if (body.size > Math.max(borrowed.maxBytes ?? Infinity, opened.blob.size)) {
      throw new Error(`${title} holds ${borrowed.maxBytes} bytes, and this is ${body.size}.`);
    }
    const condition = opened.tag && { "If-Match": opened.tag };
    const address = `${at("/content", path)}&replace=1`;
    return send("PUT", address, body, undefined, condition).then(leave, (error) => {
      if (error.status !== 412) throw error;
      return takeInChanges();
    });
  };
  editor.value = opened.text;
  editor.oninput = () => (page.isUnsaved = editor.value !== opened.text);
  const actions = [
    isTable(path) && iconButton("download", "Download as stored", () => save(opened.blob, title)),
    button("Save", store, "primary"),
  ];
  page.layout({ title, back, actions }, editor);
}
