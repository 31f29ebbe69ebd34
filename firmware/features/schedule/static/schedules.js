// The Web UI's Schedules tab.

import { api, at, button, deleteButton, empty, follow, h, iconButton, item, toggle } from "./kit.js";
import { markdown } from "./markdown.js";
import { editSchedule } from "./schedule_form.js";

const LOOK_MS = 1000;

/** A job that runs often spares the flash, so its end may change no file that `follow` watches. */
function keepUp(page, draw) {
  let timer = 0;
  let newest = 0;
  const refresh = async () => {
    const own = ++newest;
    clearTimeout(timer);
    const isUnderWay = await draw(() => own === newest);
    if (isUnderWay && own === newest && !page.signal.aborted) {
      timer = setTimeout(() => refresh().catch(() => {}), LOOK_MS);
    }
  };
  return { refresh, start: () => follow(page, "/api/schedules/changes", refresh) };
}

function scheduleCard({ id, title, lines, enabled, failed, detail }, refresh, open) {
  const act = (method, action, body) => api(method, at("schedules", id, action), body).then(refresh);
  const [timing, next, last] = lines;
  const why = open && failed && detail ? `: ${detail}` : "";
  return h(
    "div.stack",
    {},
    item(
      { title, detail: `${timing}\n${next}`, open },
      toggle(title, enabled, (enabled) => act("PUT", "", { enabled })),
    ),
    h(
      "div.item",
      {},
      h(failed ? "small.what.bad" : "small.what", {}, last + why),
      iconButton("run", `Run ${title} now`, () => act("POST", "/run")),
      deleteButton(title, () => act("DELETE")),
    ),
  );
}

async function schedules(page) {
  const add = () => page.go("edit-schedule");
  const hint = "Add one here, or ask in Chat, such as “remind me to stretch at three”.";
  const actions = [iconButton("plus", "New schedule", add)];
  const { body } = page.layout({ title: "Schedules", actions });
  const { refresh, start } = keepUp(page, async (isNewest) => {
    const { schedules } = await api("GET", "/api/schedules");
    const rows = schedules.map((job) =>
      scheduleCard(job, refresh, () => page.go("schedule", job.id)),
    );
    const nothing = empty("Nothing is scheduled", hint, button("Add schedule", add, "primary"));
    if (isNewest()) body.replaceChildren(...(rows.length ? rows : [nothing]));
    return schedules.some((job) => job.under_way);
  });
  await start();
}

async function schedule(page, id) {
  const back = () => page.go("schedules");
  const actions = [iconButton("pencil", "Edit", () => page.go("edit-schedule", id))];
  const { body } = page.layout({ title: "Schedule", back, actions });
  const fact = (title, content) => h("div.card", {}, h("small", {}, title), content);
  const plain = (text) => h("p.text", {}, text);
  const { refresh, start } = keepUp(page, async (isNewest) => {
    const { schedule: job } = await api("GET", at("schedules", id)).catch((error) => {
      if (error.status !== 404) throw error;
      if (!page.signal.aborted) back();
      return {};
    });
    if (!job || !isNewest()) return false;
    body.replaceChildren(
      scheduleCard(job, refresh),
      job.output && fact("Last result", (job.do === "agent" ? markdown : plain)(job.output)),
      fact("What", plain(job.what)),
      fact("Allowed without asking", plain(job.grants.join("\n") || "Nothing risky")),
    );
    return job.under_way;
  });
  await start();
}

export const tab = {
  title: "Schedules",
  symbol: "M12 3a9 9 0 100 18 9 9 0 000-18M12 7v5l3 2",
  rank: 50,
  pages: { schedules, schedule, "edit-schedule": editSchedule },
};
