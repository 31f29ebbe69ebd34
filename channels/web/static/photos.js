// A phone's photo, made small enough for the device's JPEG decoder.

import { confirmed, h } from "./kit.js";

const MAX_BYTES = 2 * 1024 * 1024;
const MAX_PIXELS = 2048 * 1536;
const SHRUNK_SIDE = 1600; // Even a square one then fits.

/** Null if it is no JPEG that a browser reads. */
const opened = (file) => (/\.jpe?g$/i.test(file.name) ? createImageBitmap(file).catch(() => null) : null);

async function shrunk(file, picture) {
  const scale = Math.min(1, SHRUNK_SIDE / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * scale));
  const canvas = h("canvas", { width, height });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(picture, 0, 0, width, height);
  return new File([await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85))], file.name);
}

/** Gives a function that takes each file of one upload, and asks at the first that is too large. */
export function photoShrinker() {
  let isWanted;
  return async (file) => {
    const picture = isWanted === false ? null : await opened(file);
    if (!picture || (file.size <= MAX_BYTES && picture.width * picture.height <= MAX_PIXELS)) return file;
    const why = h("p.muted", {}, "The screen and apps show photos of up to 3 megapixels and 2 MB.");
    isWanted ??= await confirmed("Shrink large photos?", why, "Shrink", "primary", "Keep full size");
    return isWanted ? shrunk(file, picture) : file;
  };
}
