// The Web UI's Secrets tab.

import { form, labelled, plainField } from "./forms.js";
import { api, at, button, deleteButton, empty, h, iconButton, item } from "./kit.js";

const KEY = "M12 15.5a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M11 12l9-9M16 7l3 3";
const ABOUT = "The agent and apps use a secret by its name, and only with its own hosts.";

async function secrets(page) {
  const { secrets, offers } = await api("GET", "/api/secrets");
  const add = () => page.go("secret");
  const rows = [
    ...offers.map(({ id, hint }) =>
      item(
        { symbol: "chat", title: "A key from a chat", detail: hint },
        button("Move", () => page.go("secret", `#${id}`)),
      ),
    ),
    ...secrets.map(({ name, hosts, is_set }) =>
      item(
        {
          symbol: KEY,
          title: name,
          detail: is_set ? hosts.join(", ") : "Lost. Enter it again.",
          isBad: !is_set,
          open: () => page.go("secret", name),
        },
        deleteButton(name, () => api("DELETE", at("secrets", name)).then(page.reload)),
      ),
    ),
  ];
  page.layout(
    { title: "Secrets", actions: [iconButton("plus", "New secret", add)] },
    ...(rows.length
      ? [h("small", {}, ABOUT), rows]
      : [empty("No secrets", ABOUT, button("Add secret", add, "primary"))]),
  );
}

/** `which` is a secret's name, "#" and an offer's id, or empty for a new one. */
async function secret(page, which) {
  const { secrets, offers } = await api("GET", "/api/secrets");
  const offer = offers.find(({ id }) => `#${id}` === which);
  const old = secrets.find(({ name }) => name === which);
  const field = (more) => plainField({ required: true, ...more });
  const name = field({ placeholder: "weather", value: old?.name ?? "", readOnly: Boolean(old) });
  const value = field({ type: "password" });
  const hosts = field({
    placeholder: "api.example.com",
    value: (offer ?? old)?.hosts.join(", ") ?? "",
  });
  const back = () => page.go("secrets");
  const dismiss = async () => {
    await api("POST", "/api/secrets/dismiss", { offer: offer.id });
    page.isUnsaved = false;
    back();
  };
  const store = () => {
    if (!old && secrets.some((each) => each.name === name.value.trim())) {
      throw new Error("There is a secret of that name already.");
    }
    return api("POST", "/api/secrets", {
      name: name.value.trim(),
      value: value.value,
      hosts: hosts.value.split(/[\s,]+/).filter(Boolean),
      offer: offer?.id,
    });
  };
  page.layout(
    { title: old ? "Replace secret" : "New secret", back },
    form(
      page,
      { action: "Save", store, leave: back },
      labelled("Name", name),
      offer ? h("p.muted", {}, `The key from your chat: ${offer.hint}`) : labelled("Value", value),
      labelled("Hosts that may receive it", hosts),
    ),
    offer && button("It is not a key", dismiss),
  );
}

export const tab = { title: "Secrets", symbol: KEY, rank: 80, pages: { secrets, secret } };
