// The Web UI's Calendars tab.

import { form, labelled, plainField } from "./forms.js";
import { api, button, deleteButton, empty, guarded, h, iconButton, item, toggle } from "./kit.js";

const CALENDAR = "M4 5h16v16H4zM8 3v4M16 3v4M4 10h16";
const REFRESH = "M20 12a8 8 0 1 1-3-6.2L20 8M20 3v5h-5";
const ABOUT = "Paste a calendar's private iCal address. It is stored sealed, and never shown again.";
const change = (fields) => api("POST", "/api/calendars", fields);

async function calendars(page) {
  const { calendars, minutes } = await api("GET", "/api/calendars");
  const add = () => page.go("calendar");
  const rows = calendars.map(({ name, origin, events, rings, problem, remark }) =>
    item(
      {
        title: name,
        detail: problem || `${origin} · ${events} event${events === 1 ? "" : "s"} ${remark}`,
        isBad: Boolean(problem),
      },
      toggle(`Reminders of ${name}`, rings, (enabled) => change({ op: "rings", name, enabled })),
      iconButton(REFRESH, `Refresh ${name}`, () => change({ op: "refresh", name }).then(page.reload)),
      deleteButton(name, () => change({ op: "remove", name }).then(page.reload)),
    ),
  );
  const lead = h("input", { type: "number", min: 0, max: 1440, value: minutes });
  lead.onchange = guarded(() => change({ op: "remind", minutes: Number(lead.value) }));
  const label = "Minutes before an event with no reminder of its own (0 for none)";
  const reminders = h("div.card", {}, h("label", {}, label, lead));
  page.layout(
    { title: "Calendars", actions: [iconButton("plus", "New calendar", add)] },
    ...(rows.length
      ? [h("small", {}, "A switch turns that calendar's reminders on or off."), rows, reminders]
      : [empty("No calendars", ABOUT, button("Add calendar", add, "primary"))]),
  );
}

async function calendar(page) {
  const fields = {
    name: plainField({ required: true, placeholder: "Family", autocapitalize: "words" }),
    url: plainField({ required: true, placeholder: "https://… or webcal://…" }),
    user: plainField(),
    password: plainField({ type: "password" }),
  };
  const back = () => page.go("calendars");
  const store = () => {
    const values = Object.entries(fields).map(([key, input]) => [key, input.value]);
    return change({ op: "add", ...Object.fromEntries(values) });
  };
  page.layout(
    { title: "New calendar", back },
    form(
      page,
      { action: "Add", busy: "Reading it…", store, leave: back },
      h("p.muted", {}, ABOUT),
      labelled("Name", fields.name),
      labelled("Address, or a file such as /sdcard/agent/bins.ics", fields.url),
      labelled("User name, if it needs one", fields.user),
      labelled("Password", fields.password),
    ),
  );
}

export const tab = {
  title: "Calendars",
  symbol: CALENDAR,
  rank: 55,
  pages: { calendars, calendar },
};
