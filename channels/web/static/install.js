// Installs an app from a file or an address, once its owner has seen what it asks for.

import { api, button, confirmed, guarded, h, item } from "./kit.js";

const SHIELD = "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6z";
const MAX_BYTES = 576 * 1024; // As on the device.
const named = ({ title, version }) => `${title} ${version}`.trim();

function described({ permissions, replaces }) {
  const wishes = permissions.map(({ wish, is_new }) =>
    item({ symbol: SHIELD, title: wish, detail: replaces && is_new && "New", isBad: true }),
  );
  return [
    h("p.muted", {}, wishes.length ? "It wants to:" : "It asks for no permission."),
    ...wishes,
    wishes.length && h("small", {}, "The device asks you again, on its screen, at the first use."),
    replaces && h("small", {}, `It replaces ${named(replaces)}, and gets its saved values.`),
  ];
}

export async function install(page) {
  const progress = h("small", { role: "status" });

  /** The package is sent twice, and the device checks that it is the same. */
  async function offer(query, file) {
    const send = async (doing, more) => {
      progress.textContent = doing;
      const path = `/api/install?${new URLSearchParams({ ...query, ...more })}`;
      return api("POST", path, file).finally(() => progress.replaceChildren());
    };
    const found = await send("Reading the app…");
    const verb = found.replaces ? "Update" : "Install";
    const question = `${found.replaces ? "Update to" : "Install"} ${named(found)}?`;
    if (await confirmed(question, described(found), verb, "primary")) {
      await send("Installing…", { accept: found.sha256 });
      page.go("apps");
    }
  }

  const picker = h("input", { type: "file", hidden: true });
  picker.onchange = guarded(() => {
    const [file] = picker.files;
    picker.value = "";
    if (file?.size > MAX_BYTES) throw new Error(`A package has at most ${MAX_BYTES / 1024} KB.`);
    return file && offer({ file_name: file.name }, file);
  });
  const address = h("input", {
    ariaLabel: "Address",
    inputMode: "url",
    autocapitalize: "off",
    placeholder: "https://example.org/game.tabapp",
    required: true,
  });
  const form = h(
    "form.card",
    {},
    h("h2", {}, "From an address"),
    address,
    h("button", {}, "See what it asks for"),
  );
  form.onsubmit = guarded((event) => {
    event.preventDefault();
    return offer({ url: address.value });
  });
  page.layout(
    { title: "Install an app", back: () => page.go("apps") },
    h(
      "div.card",
      {},
      h("h2", {}, "From a file"),
      h("small", {}, "A .tabapp, a ZIP of an app's folder, or a .py file."),
      button("Choose a file", () => picker.click(), "primary"),
      picker,
    ),
    form,
    progress,
  );
}
