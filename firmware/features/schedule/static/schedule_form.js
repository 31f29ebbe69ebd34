// The form that adds a schedule, or changes one.

import { choice, form, labelled, plainField } from "./forms.js";
import { api, at, h } from "./kit.js";

const DAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const WEEK = [1, 2, 3, 4, 5, 6, 0];
const UNITS = { 60: "minutes", 3600: "hours", 86400: "days" };
const KINDS = { remind: "Ring a reminder", agent: "Ask the agent" };
const RISKY = "A job made here may do nothing risky. To allow more, ask for it in Chat.";
const two = (number) => String(number).padStart(2, "0");

// Each way of saying when gives its fields, and what reads them as a trigger.

function onDays([hour, minute, weekdays] = [8, 0, WEEK]) {
  const time = h("input", { type: "time", required: true, value: `${two(hour)}:${two(minute)}` });
  const boxes = WEEK.map((day) =>
    h("input", { type: "checkbox", value: day, checked: weekdays.includes(day) }),
  );
  const days = boxes.map((box) => h("label", {}, h("span", {}, DAYS[box.value]), box));
  const read = () => {
    const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
    if (!chosen.length) throw new Error("Choose at least one day.");
    const [hour, minute] = time.value.split(":").map(Number);
    return { cron_expr: `${minute} ${hour} * * ${chosen.length === 7 ? "*" : chosen}` };
  };
  return { fields: [labelled("At, by the device's clock", time), h("div.days", {}, days)], read };
}

function once(value = "") {
  const moment = h("input", { type: "datetime-local", required: true, value });
  const fields = [labelled("On, by the device's clock", moment)];
  return { fields, read: () => ({ at: moment.value }) };
}

function every(seconds = 3600) {
  const largest = Object.keys(UNITS).findLast((size) => seconds % size === 0);
  const unit = choice(largest ? UNITS : { 1: "seconds", ...UNITS }, largest);
  const count = h("input", { type: "number", min: 1, required: true, value: seconds / unit.value });
  const fields = [h("div.buttons", {}, labelled("Every", count), labelled("Unit", unit))];
  return { fields, read: () => ({ interval_sec: count.value * unit.value }) };
}

function byRule(value = "") {
  const rule = plainField({ required: true, value, placeholder: "0 9 1 * *" });
  const fields = [labelled("Minute, hour, day, month and weekday", rule)];
  return { fields, read: () => ({ cron_expr: rule.value }) };
}

function timing({ when = {}, weekly, lines }) {
  const isDated = /^\d{4}-\d\d-\d\dT\d\d:\d\d$/.test(when.at);
  const ways = {
    days: ["At a time of day", onDays(weekly ?? undefined)],
    once: ["Once", once(isDated ? when.at : "")],
    every: ["At an interval", every(when.interval_sec)],
    rule: ["By a cron rule", byRule(when.cron_expr)],
  };
  let first = "days";
  if (lines && !weekly) {
    first = when.cron_expr ? "rule" : when.interval_sec ? "every" : isDated ? "once" : "kept";
  }
  if (first === "kept") ways.kept = [lines[0], { fields: [], read: () => null }];
  const titles = Object.entries(ways).map(([key, [title]]) => [key, title]);
  const way = choice(Object.fromEntries(titles), first);
  const details = h("div.entries");
  const chosen = () => ways[way.value][1];
  way.onchange = () => details.replaceChildren(...chosen().fields);
  way.onchange();
  return { fields: [labelled("When", way), details], read: () => chosen().read() };
}

export async function editSchedule(page, id) {
  const job = id ? (await api("GET", at("schedules", id))).schedule : { prompt: "", name: "" };
  const kind = choice(KINDS);
  const prompt = h("textarea", { rows: 3, required: true, value: job.prompt ?? "" });
  const name = h("input", { value: job.name, maxLength: 80 });
  const remark = h("small", { hidden: true }, RISKY);
  kind.onchange = () => (remark.hidden = kind.value !== "agent");
  const when = timing(job);
  const before = id && JSON.stringify(when.read());
  const store = () => {
    const trigger = when.read(); // One that is left alone keeps its place in an interval.
    return api("POST", "/api/schedules", {
      id: job.id,
      do: kind.value,
      prompt: prompt.value,
      name: name.value,
      when: JSON.stringify(trigger) === before ? null : trigger,
    });
  };
  const back = () => (id ? page.go("schedule", id) : page.go("schedules"));
  page.layout(
    { title: id ? "Edit schedule" : "New schedule", back },
    form(
      page,
      { action: "Save", store, leave: back },
      !id && [labelled("What", kind), remark],
      job.prompt !== null && labelled("Words", prompt),
      when.fields,
      labelled("Name, if you like", name),
    ),
  );
}
