// The Web UI's Schedules tab.

import { api, at, deleteButton, empty, h, iconButton, item, toggle } from "./kit.js";

function scheduleCard(page, { id, title, lines, enabled, failed }) {
  const act = (method, action, body) =>
    api(method, at("schedules", id, action), body).then(page.reload);
  const [timing, next, last] = lines;
  return h(
    "div.stack",
    {},
    item(
      { title, detail: `${timing}\n${next}` },
      toggle(title, enabled, (enabled) => act("PUT", "", { enabled })),
    ),
    h(
      "div.item",
      {},
      h(failed ? "small.what.bad" : "small.what", {}, last),
      iconButton("run", `Run ${title} now`, () => act("POST", "/run")),
      deleteButton(title, () => act("DELETE")),
    ),
  );
}

async function schedules(page) {
  const rows = (await api("GET", "/api/schedules")).schedules.map((job) => scheduleCard(page, job));
  page.layout(
    { title: "Schedules" },
    rows.length
      ? rows
      : empty("Nothing is scheduled", "Ask in Chat, such as “remind me to stretch at three”."),
  );
}

export const tab = {
  title: "Schedules",
  symbol: "M12 3a9 9 0 100 18 9 9 0 000-18M12 7v5l3 2",
  rank: 50,
  pages: { schedules },
};
