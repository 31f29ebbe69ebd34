// What the pages about files share.

import { h, send } from "./kit.js";

export const MAX_EDITED_BYTES = 256 * 1024;

export const at = (route, path) => `/api/files${route}?path=${encodeURIComponent(path)}`;
export const parentOf = (path) => path.slice(0, path.lastIndexOf("/"));
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);
export const isTable = (path) => path.startsWith("/sdcard/agent/") && /\.csv$/i.test(path);

export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KB", "MB", "GB"][power]}`;
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A log, or a table of the agent's, comes as a spreadsheet can safely open it. */
export async function download(path, isLog) {
  const response = await send("GET", at(isLog || isTable(path) ? "/csv" : "/content", path));
  const blob = await response.blob().catch(() => {
    throw new Error("The download was cut off. Is the SD card still in?");
  });
  save(blob, nameOf(path) + (isLog ? ".csv" : ""));
}
