// Configure from computer. The device describes the form, and keeps what is sent until a tap there.

import { api, client, codeForm, empty, h, pause } from "./kit.js";

const POLL_MS = 1000;
const SAVED = "Saved. Type to replace it";
const NOTICES = {
  pending: ["Now confirm on the device", "Nothing is saved until you tap Save there."],
  saved: ["Saved", "You can close this page."],
  discarded: ["Discarded", "Nothing was changed."],
  closed: [
    "The page has closed",
    "Look at the device. If you saved a new Wi-Fi network, it has moved there.",
  ],
};

function notice(state) {
  document.body.replaceChildren(h("main", {}, empty(...NOTICES[state])));
}

function choice({ name, value, options }) {
  const items = options.map(([value, text]) => h("option", { value }, text));
  return Object.assign(h("select", { name }, items), { value, defaultValue: value });
}

/** A saved key stays with its scheme, host and port, so its field says when it is left behind. */
function watchKey([address, ...others]) {
  const key = others.find(({ type, placeholder }) => type === "password" && placeholder);
  if (!key || !address.name.endsWith("_base_url")) return;
  const origin = (url) => url.trim().toLowerCase().split(/[/?#]/, 3).join("/");
  address.oninput = () => {
    const isSame = origin(address.value) === origin(address.defaultValue);
    key.placeholder = isSame ? SAVED : "Enter it again for this address";
  };
}

function input(field) {
  const { name, type, value, is_set } = field;
  if (type === "choice") return choice(field);
  const isSecret = type === "secret";
  return h("input", {
    name,
    type: isSecret ? "password" : "text",
    defaultValue: value ?? "",
    spellcheck: false,
    autocomplete: isSecret ? "new-password" : "off",
    autocapitalize: "off",
    placeholder: is_set ? SAVED : "",
  });
}

function presetPicker(presets, [address, model]) {
  const picker = h(
    "select",
    {},
    h("option", {}, "Choose to fill in the rest"),
    presets.map(({ label }) => h("option", {}, label)),
  );
  picker.onchange = () => {
    const preset = presets[picker.selectedIndex - 1];
    if (preset) [address.value, model.value] = [preset.base_url, preset.model];
    address.oninput?.();
  };
  return h("label", {}, h("small", {}, "Service"), picker);
}

async function awaitOutcome() {
  for (let state = "pending"; ; await pause(POLL_MS)) {
    notice(state);
    if (state !== "pending") return;
    ({ state } = await api("GET", "/setup/state").catch(() => ({ state: "closed" })));
    if (!NOTICES[state]) state = "closed";
  }
}

function showForm({ sections, presets }) {
  const inputs = new Map(sections.map(({ name, fields }) => [name, fields.map(input)]));
  inputs.forEach(watchKey);
  const cards = sections.map(({ name, title, fields }) =>
    h(
      "section.card",
      { ariaLabel: title },
      h("h2", {}, title),
      name.startsWith("model") && presetPicker(presets, inputs.get(name)),
      fields.map(({ label }, index) =>
        h("label", {}, h("small", {}, label), inputs.get(name)[index]),
      ),
    ),
  );
  const problem = h("p.bad.problem", { role: "alert" });
  const form = h("form.rows", {}, cards, problem, h("button.primary", {}, "Send to the device"));
  form.onsubmit = (event) => {
    event.preventDefault();
    const changes = {};
    for (const [section, fields] of inputs) {
      for (const { name, value, defaultValue } of fields) {
        if (value !== defaultValue) (changes[section] ??= {})[name] = value;
      }
    }
    // A new address starts a new service, so the names that the form shows must go with it.
    for (const [section, [address, ...others]] of inputs) {
      if (!address.name.endsWith("_base_url") || !changes[section]?.[address.name]) continue;
      for (const { name, value, type } of others) {
        if (type !== "password") changes[section][name] = value;
      }
    }
    api("POST", "/setup/proposal", changes).then(awaitOutcome, (error) => {
      problem.replaceChildren(error.message);
      problem.scrollIntoView();
    });
  };
  const advice = "Change only what you need. Nothing is saved until you confirm it on the device.";
  document.body.replaceChildren(
    h("header", {}, h("h1", {}, "Configure tabclaw")),
    h("main", {}, h("small", {}, advice), form),
  );
}

async function unlock(code) {
  const described = await api("POST", "/setup/unlock", { code });
  client.token = described.token;
  showForm(described);
}

document.body.replaceChildren(
  codeForm("Configure tabclaw", "Type the code on the device's screen.", "Continue", unlock),
);
