// The device's folders, and an editor for its text files.

import {
  api,
  button,
  confirmed,
  deleteButton,
  empty,
  guarded,
  h,
  iconButton,
  item,
  send,
} from "./kit.js";

const ROOTS = {
  "/flash": "Device",
  "/sdcard/agent": "SD card: the agent's files",
  "/sdcard/media": "SD card: photos and recordings",
};
const LOGS = "/sdcard/agent/logs";
const MAX_EDITED_BYTES = 256 * 1024;
const STATES = { indexed: "Searchable", waiting: "Being indexed", unreadable: "Unreadable" };

const at = (route, path) => `/api/files${route}?path=${encodeURIComponent(path)}`;
const parentOf = (path) => path.slice(0, path.lastIndexOf("/"));
const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);
const isTable = (path) => path.startsWith("/sdcard/agent/") && /\.csv$/i.test(path);

function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KB", "MB", "GB"][power]}`;
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A log, or a table of the agent's, comes as a spreadsheet can safely open it. */
async function download(path, isLog) {
  const response = await send("GET", at(isLog || isTable(path) ? "/csv" : "/content", path));
  const blob = await response.blob().catch(() => {
    throw new Error("The download was cut off. Is the SD card still in?");
  });
  save(blob, nameOf(path) + (isLog ? ".csv" : ""));
}

async function rename(path) {
  const name = h("input", { ariaLabel: "Name", value: nameOf(path) });
  if (await confirmed("Rename", name, "Rename", "primary")) {
    await api("POST", `${at("/rename", path)}&name=${encodeURIComponent(name.value.trim())}`);
  }
}

/** What the agent's search makes of each document, by its path in lower case. */
async function documentsIn(folder) {
  const asked = folder.startsWith("/sdcard/agent") && api("GET", "/api/files/documents");
  const { documents = [] } = await Promise.resolve(asked).catch(() => ({}));
  return new Map(documents.map((each) => [each.path.toLowerCase(), each]));
}

export async function files(page, folder) {
  if (!folder) {
    page.layout(
      { title: "Files" },
      Object.entries(ROOTS).map(([path, title]) =>
        item({ symbol: "files", title, detail: path, open: () => page.go("files", path) }),
      ),
    );
    return;
  }
  const { entries, more, free_bytes } = await api("GET", at("", folder));
  const documents = await documentsIn(folder);
  const progress = h("small", {}, `${folder} · ${size(free_bytes)} free`);
  const holdsSystemFolders = folder === "/flash";
  const picker = h("input", { type: "file", multiple: true, hidden: true });
  picker.onchange = guarded(async () => {
    const chosen = [...picker.files];
    picker.value = "";
    try {
      for (const each of chosen) {
        const isNew = !entries.some(({ name }) => name === each.name);
        if (
          isNew ||
          folder.startsWith("/sdcard/") ||
          (await confirmed(`Replace “${each.name}”?`, "", "Replace"))
        ) {
          progress.textContent = `Uploading ${each.name}…`;
          await send("PUT", at("/content", `${folder}/${each.name}`), each);
        }
      }
    } finally {
      await page.reload();
    }
  });
  const makeFolder = async () => {
    const name = h("input", { ariaLabel: "Name", placeholder: "Name" });
    if (await confirmed("New folder", name, "Create", "primary")) {
      await api("POST", at("/folder", `${folder}/${name.value.trim()}`)).then(page.reload);
    }
  };
  const rows = entries
    .sort((a, b) => b.dir - a.dir || a.name.localeCompare(b.name))
    .map(({ name, dir, size: bytes }) => {
      const path = `${folder}/${name}`;
      const isLog = dir && folder.toLowerCase() === LOGS;
      const { state, why } = documents.get(path.toLowerCase()) ?? {};
      const open = () => page.go(dir ? "files" : "file", path);
      const row = item(
        {
          symbol: dir ? "files" : "file",
          title: name,
          detail: !dir && [size(bytes), STATES[state]].filter(Boolean).join(" · "),
          isBad: Boolean(why),
          open: (dir || bytes <= MAX_EDITED_BYTES) && open,
        },
        (!dir || isLog) && iconButton("download", `Download ${name}`, () => download(path, isLog)),
        folder.startsWith("/sdcard/") &&
          iconButton("pencil", `Rename ${name}`, () => rename(path).then(page.reload)),
        !(dir && holdsSystemFolders) &&
          deleteButton(name, () => api("DELETE", at("", path)).then(page.reload)),
      );
      return why ? h("div", {}, row, h("small.bad", {}, why)) : row;
    });
  page.layout(
    {
      title: nameOf(folder),
      back: () => page.go("files", folder in ROOTS ? "" : parentOf(folder)),
      actions: [
        !holdsSystemFolders && iconButton("newFolder", "New folder", makeFolder),
        iconButton("upload", "Upload", () => picker.click()),
      ],
    },
    progress,
    picker,
    rows.length ? rows : empty("Nothing here", "Upload a file to put it in this folder."),
    more && h("small", {}, `Only the first ${entries.length.toLocaleString()} are listed.`),
  );
}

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
  const editor = h("textarea.editor", { ariaLabel: "Contents", spellcheck: false });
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
  const store = () => {
    const body = new Blob([styledAs(opened.raw, editor.value)]);
    if (body.size > Math.max(borrowed.maxBytes ?? Infinity, opened.blob.size)) {
      throw new Error(`${title} holds ${borrowed.maxBytes} bytes, and this is ${body.size}.`);
    }
    const condition = opened.tag && { "If-Match": opened.tag };
    return send("PUT", at("/content", path), body, undefined, condition).then(back, (error) => {
      if (error.status !== 412) throw error;
      return takeInChanges();
    });
  };
  editor.value = opened.text;
  editor.readOnly = path.startsWith("/sdcard/"); // A file there is never replaced.
  const actions = [
    !editor.readOnly && button("Save", store, "primary"),
    isTable(path) && iconButton("download", "Download as stored", () => save(opened.blob, title)),
  ];
  page.layout({ title, back, actions }, editor);
}
