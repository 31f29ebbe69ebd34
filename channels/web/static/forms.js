// Forms, in which a refusal shows beside what was typed, and loses none of it.

import { confirmed, h } from "./kit.js";

/** A field whose text a phone neither completes nor capitalises. */
export const plainField = (more) =>
  h("input", { autocomplete: "off", autocapitalize: "none", spellcheck: false, ...more });

export const choice = (options, chosen) =>
  h(
    "select",
    {},
    Object.entries(options).map(([value, text]) =>
      h("option", { value, selected: value === chosen }, text),
    ),
  );

export const labelled = (text, field) => h("label", {}, text, field);

/** A page's form. Its button reads `action`, then `busy` until `store` is done; `leave` follows. */
export function form(page, { action, busy = "Saving…", store, leave }, ...content) {
  const problem = h("p.bad.problem", { role: "alert" });
  const save = h("button.primary", {}, action);
  const element = h("form.card", {}, ...content, problem, save);
  element.oninput = () => (page.isUnsaved = true);
  element.onsubmit = async (event) => {
    event.preventDefault();
    problem.textContent = "";
    Object.assign(save, { disabled: true, textContent: busy });
    try {
      await store();
      page.isUnsaved = false;
      if (!page.signal.aborted) leave();
    } catch (error) {
      problem.textContent = error.message;
      save.scrollIntoView({ block: "nearest" });
    } finally {
      Object.assign(save, { disabled: false, textContent: action });
    }
  };
  return element;
}

/** Asks for a text until `store` takes it, or the person gives up. Gives what `store` gave. */
export async function askFor(title, field, action, store) {
  const problem = h("p.bad.problem", { role: "alert" });
  if (field.tagName === "INPUT") {
    field.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      field.closest("dialog").close("yes");
    };
  }
  while (await confirmed(title, [field, problem], action, "primary")) {
    try {
      return await store(field.value);
    } catch (error) {
      problem.textContent = error.message;
    }
  }
}
