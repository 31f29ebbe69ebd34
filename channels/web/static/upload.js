// The upload of several files. One that is refused is named, and does not stop the rest.

import { api, confirmed, h, send } from "./kit.js";
import { at } from "./paths.js";
import { photoShrinker } from "./photos.js";

/** False if the person would rather keep the file that is there. */
async function uploadOne(folder, file) {
  const path = `${folder}/${file.name}`;
  // Asked first, as a browser hides a refusal that comes while it is still sending.
  const { exists } = await api("GET", `${at("/room", path)}&size=${file.size}`);
  const warning = h("p.muted", {}, "The file of that name on the device will be gone.");
  if (exists && !(await confirmed(`Replace “${file.name}”?`, warning, "Replace"))) return false;
  await send("PUT", at("/content", path) + (exists ? "&replace=1" : ""), file);
  return true;
}

/** `progress` is told of each file as it starts. Gives a card of the refusals, if there were any. */
export async function upload(folder, files, progress) {
  const refusals = [];
  const fitted = photoShrinker();
  let sent = 0;
  for (const [index, file] of files.entries()) {
    progress(`Uploading ${file.name}${files[1] ? ` (${index + 1} of ${files.length})` : ""}…`);
    try {
      sent += await uploadOne(folder, await fitted(file));
    } catch (error) {
      refusals.push(h("p", {}, h("b", {}, file.name), h("br"), h("small.bad", {}, error.message)));
    }
  }
  if (!refusals.length) return null;
  const heading = files[1] ? `${sent} of ${files.length} files uploaded` : "Not uploaded";
  return h("div.card", { role: "alert" }, h("h2", {}, heading), refusals);
}
