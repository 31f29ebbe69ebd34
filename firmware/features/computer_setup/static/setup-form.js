// The form that the device describes. What is typed outlasts a reload, until it is saved.

import { browserName, h } from "./kit.js";

const SAVED = "Saved. Type to replace it";
const UNFOLDED = ["model", "clock"];

/** By section and field. It belongs to this tab alone, and ends with it. */
export const draft = {
  read: () => JSON.parse(sessionStorage.draft ?? "{}"),
  write: (changes) => (sessionStorage.draft = JSON.stringify(changes)),
  clear: (kept) => draft.write(kept ? { [kept]: draft.read()[kept] } : {}),
};

function input({ name, type, value, is_set, options }) {
  if (type === "choice") {
    const items = options.map(([value, text]) => h("option", { value }, text));
    return Object.assign(h("select", { name }, items), { value, defaultValue: value });
  }
  const isSecret = type === "secret";
  return h("input", {
    name,
    type: isSecret ? "password" : "text",
    inputMode: { url: "url", host: "url", port: "numeric" }[type] ?? "text",
    defaultValue: value ?? "",
    spellcheck: false,
    autocomplete: isSecret ? "new-password" : "off",
    autocapitalize: "off",
    placeholder: is_set ? SAVED : "",
  });
}

/** A saved secret stays with its server or network, so its field says when it is left behind. */
function showWhatIsKept({ fields, inputs }) {
  const origin = (url) => url.trim().toLowerCase().split(/[/?#]/, 3).join("/");
  const hasMoved = fields.some(({ name, type }, index) => {
    const { value, defaultValue } = inputs[index];
    if (type === "url") return origin(value) !== origin(defaultValue);
    return (type === "host" || /_(ssid|provider)$/.test(name)) && value !== defaultValue;
  });
  fields.forEach(({ is_set }, index) => {
    if (is_set) inputs[index].placeholder = hasMoved ? "Enter it again, for the new one" : SAVED;
  });
}

function presetPicker(presets, [address, model]) {
  const options = presets.map(({ label }) => h("option", {}, label));
  const picker = h("select", {}, h("option", {}, "Choose to fill in the rest"), options);
  picker.oninput = () => {
    const preset = presets[picker.selectedIndex - 1];
    if (preset) [address.value, model.value] = [preset.base_url, preset.model];
  };
  return h("label", {}, h("small", {}, "Service"), picker);
}

/** A device that is still on UTC is offered the browser's zone. */
function zoneList([zone]) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone.value === "UTC" && own) zone.value = own;
  zone.setAttribute("list", "zones");
  const options = Intl.supportedValuesOf("timeZone").map((value) => h("option", { value }));
  return h("datalist", { id: "zones" }, options);
}

function section(described, presets, typed) {
  const { name, title, fields } = described;
  const inputs = fields.map(input);
  const card = h(
    "details.section",
    { ariaLabel: title, open: UNFOLDED.includes(name) || Boolean(typed) },
    h("summary", {}, title),
    h(
      "div.card",
      {},
      name.startsWith("model") && presetPicker(presets, inputs),
      fields.map(({ label }, index) => h("label", {}, h("small", {}, label), inputs[index])),
      name === "clock" && zoneList(inputs),
    ),
  );
  for (const each of inputs) each.value = typed?.[each.name] ?? each.value;
  return { ...described, inputs, card };
}

function changesIn({ inputs }) {
  const changed = inputs.filter(({ value, defaultValue }) => value !== defaultValue);
  // A new address starts a new service, so the names that the form shows must go with it.
  const isNew = changed.some(({ name }) => name.endsWith("_base_url"));
  const isRejoined = changed.some(({ name }) => name === "wifi_password");
  const sent = inputs.filter(
    (each) => changed.includes(each) || ((isNew || isRejoined) && each.type !== "password"),
  );
  return sent.length ? Object.fromEntries(sent.map(({ name, value }) => [name, value])) : undefined;
}

export function setupForm({ sections: described, presets, is_first_run }, send) {
  const typed = draft.read();
  const sections = described.map((each) => section(each, presets, typed[each.name]));
  const checked = typed.wantsChat ?? is_first_run;
  const chat = h("input.switch", { type: "checkbox", role: "switch", checked });
  const text = h("small", {}, "Turns the Web UI on, and pairs this browser.");
  const offer = h("div.what", {}, h("span", {}, "Then chat from here", text));
  const problem = h("p.bad.problem", { role: "alert" });
  const advice = "Change only what you need. Nothing is saved until you confirm it on the device.";
  const cards = (isFirst) =>
    sections.filter(({ name }) => UNFOLDED.includes(name) === isFirst).map(({ card }) => card);
  const element = h(
    "form",
    { id: "view" },
    h("main", {}, h("small", {}, advice), cards(true), h("label.item", {}, offer, chat), cards(false)),
    h("div.send", {}, problem, h("button.primary", {}, "Send to the device")),
  );
  const changes = () => Object.fromEntries(sections.map((each) => [each.name, changesIn(each)]));

  element.oninput = () => {
    sections.forEach(showWhatIsKept);
    draft.write({ ...changes(), wantsChat: chat.checked });
  };
  element.onsubmit = (event) => {
    event.preventDefault();
    problem.replaceChildren();
    send({ ...changes(), browser: chat.checked ? { name: browserName() } : undefined });
  };
  sections.forEach(showWhatIsKept);

  /** The device's refusal starts with the title of the section at fault. */
  function complain(message) {
    problem.replaceChildren(message);
    const card = sections.find(({ title }) => message.startsWith(title))?.card;
    if (card) Object.assign(card, { open: true }).scrollIntoView();
  }
  return { element, complain };
}
