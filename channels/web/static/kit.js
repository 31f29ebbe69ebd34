// What every page is made from. Text only ever enters the page as a text node, never as markup.

const ICONS = {
  apps: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  back: "M15 5l-7 7 7 7",
  chat: "M4 5h16v11H9l-5 4z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  files: "M3 6h6l2 2h10v11H3z",
  list: "M4 6h16M4 12h16M4 18h10",
  newFolder: "M3 6h6l2 2h10v11H3zM12 11v5M9.5 13.5h5",
  pencil: "M4 20l1-4L16 5l3 3L8 19z",
  plus: "M12 5v14M5 12h14",
  run: "M8 5l11 7-11 7z",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7 7h10v10H7z",
  tools: "M4 7h9M19 7h1M4 17h1M11 17h9M16 4v6M8 14v6",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
};
const TOAST_MS = 6000;
const RETRY_MS = 1500;

/** An element. `tag` may end in classes, as in "button.primary". */
export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** `name` is one of ICONS, or an outline of its own. */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", ICONS[name] ?? name);
  svg.append(path);
  return svg;
}

export function toast(text) {
  document.querySelector(".toast")?.remove();
  const note = h("p.toast", { role: "alert", onclick: () => note.remove() }, text);
  document.body.append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** A listener that shows why `action` failed. */
export const guarded = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    if (error.name !== "AbortError") toast(error.message);
  }
};

export function button(text, action, kind = "plain") {
  const element = h(`button.${kind}`, { type: "button" }, text);
  element.onclick = guarded(async () => {
    element.disabled = true;
    try {
      await action();
    } finally {
      element.disabled = false;
    }
  });
  return element;
}

export const iconButton = (name, label, action, kind = "plain") =>
  Object.assign(button(icon(name), action, `icon.${kind}`), { ariaLabel: label, title: label });

export function toggle(label, checked, change) {
  const box = h("input.switch", { type: "checkbox", role: "switch", ariaLabel: label, checked });
  box.onchange = guarded(() =>
    change(box.checked).catch((error) => {
      box.checked = !box.checked;
      throw error;
    }),
  );
  return box;
}

/** A row of a list. `open` makes it a button. */
export function item({ symbol, title, detail, isBad, open }, ...controls) {
  const text = h("span", {}, title, detail && h(isBad ? "small.bad" : "small", {}, detail));
  const what = h(open ? "button.what" : "div.what", {}, symbol && icon(symbol), text);
  if (open) what.onclick = guarded(open);
  return h("div.item", {}, what, controls);
}

export const empty = (title, text, ...more) =>
  h(
    "div.empty",
    {},
    h("img", { src: "/static/icon.svg", alt: "" }),
    h("h1", {}, title),
    h("p.muted", {}, text),
    more,
  );

/** Resolves to whether the person went on. */
export function confirmed(title, content, proceed, kind = "danger", decline = "Cancel") {
  return new Promise((resolve) => {
    const dialog = h(
      "dialog",
      {},
      h(
        "div.card",
        {},
        h("h2", {}, title),
        content,
        h(
          "div.buttons",
          {},
          button(decline, () => dialog.close()),
          button(proceed, () => dialog.close("yes"), kind),
        ),
      ),
    );
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
    document.body.append(dialog);
    dialog.showModal();
  });
}

export const deleteButton = (name, remove) =>
  iconButton("trash", `Delete ${name}`, async () => {
    const warning = h("p.muted", {}, "This cannot be undone.");
    if (await confirmed(`Delete “${name}”?`, warning, "Delete")) await remove();
  });

export function browserName() {
  const found = (names) => names.find((name) => navigator.userAgent.includes(name));
  const browser = found(["Firefox", "Edg", "Chrome", "Safari"])?.replace("Edg", "Edge");
  const system = found(["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"]);
  return [browser ?? "Browser", system].filter(Boolean).join(" on ");
}

/** Asks for the code on the device's screen. A QR code brings it in the address. */
export function codeForm(title, text, action, redeem) {
  const field = h("input.code", {
    ariaLabel: "Code",
    inputMode: "numeric",
    autocomplete: "one-time-code",
    placeholder: "······",
    required: true,
  });
  const problem = h("p.bad.problem", { role: "alert" });
  const form = h(
    "form.empty",
    {},
    ...empty(title, text).children,
    field,
    problem,
    h("button.primary", {}, action),
  );
  form.onsubmit = (event) => {
    event?.preventDefault();
    redeem(field.value).catch((error) => problem.replaceChildren(error.message));
  };
  if (/^#\d{6}$/.test(location.hash)) {
    field.value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    form.onsubmit();
  }
  return h("main", {}, form);
}

export const client = { token: "", onUnpaired() {} };

/** The response, if it is a success. `body` is a Blob, or a value to send as JSON. */
export async function send(method, path, body, signal, moreHeaders) {
  const headers = { Authorization: `Bearer ${client.token}`, ...moreHeaders };
  if (body !== undefined && !(body instanceof Blob)) {
    [body, headers["Content-Type"]] = [JSON.stringify(body), "application/json"];
  }
  const response = await fetch(path, { method, headers, body, signal }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The device cannot be reached.");
  });
  if (response.ok) return response;
  const { err, detail } = await response.json();
  if (response.status === 401) client.onUnpaired();
  throw Object.assign(new Error(detail), { status: response.status, code: err });
}

export const api = async (...request) => (await send(...request)).json();
export const at = (list, name, action = "") =>
  `/api/${list}/${encodeURIComponent(name)}${action}`;
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Awaits `refresh`, then calls it after each change that `path` tells of, until the page is left. */
export async function follow({ signal }, path, refresh) {
  const changed = async (seen) =>
    (await api("GET", `${path}?seen=${seen}`, undefined, signal)).revision;
  let seen = await changed("");
  await refresh();
  (async () => {
    while (!signal.aborted) {
      try {
        const now = document.hidden ? seen : await changed(seen);
        await (now === seen ? pause(RETRY_MS) : refresh());
        seen = now;
      } catch {
        await pause(RETRY_MS); // A phone's Wi-Fi comes and goes.
      }
    }
  })();
}
