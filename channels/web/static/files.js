// The device's folders.

import { askFor, plainField } from "./forms.js";
import { api, deleteButton, empty, guarded, h, iconButton, item } from "./kit.js";
import { MAX_EDITED_BYTES, at, download, nameOf, parentOf, size } from "./paths.js";
import { upload } from "./upload.js";

const ROOTS = {
  "/flash": "Device",
  "/sdcard/agent": "SD card: the agent's files",
  "/sdcard/media": "SD card: photos and recordings",
};
const LOGS = "/sdcard/agent/logs";
const STATES = { indexed: "Searchable", waiting: "Being indexed", unreadable: "Unreadable" };

const rename = (path) =>
  askFor("Rename", plainField({ ariaLabel: "Name", value: nameOf(path) }), "Rename", (name) =>
    api("POST", `${at("/rename", path)}&name=${encodeURIComponent(name.trim())}`),
  );

const makeFolder = (parent) =>
  askFor("New folder", plainField({ ariaLabel: "Name", placeholder: "Name" }), "Create", (name) => {
    if (!name.trim()) throw new Error("Type a name.");
    return api("POST", at("/folder", `${parent}/${name.trim()}`));
  });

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
    const refusals = await upload(folder, chosen, (text) => (progress.textContent = text));
    await page.reload();
    if (refusals) document.querySelector("main").prepend(refusals);
  });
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
      title: folder === "/flash" ? ROOTS[folder] : nameOf(folder),
      back: () => page.go("files", folder in ROOTS ? "" : parentOf(folder)),
      actions: [
        !holdsSystemFolders &&
          iconButton("newFolder", "New folder", () => makeFolder(folder).then(page.reload)),
        iconButton("upload", "Upload", () => picker.click()),
      ],
    },
    progress,
    picker,
    rows.length ? rows : empty("Nothing here", "Upload a file to put it in this folder."),
    more && h("small", {}, `Only the first ${entries.length.toLocaleString()} are listed.`),
  );
}
