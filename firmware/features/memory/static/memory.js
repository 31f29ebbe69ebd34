// The Web UI's Memory tab.

import { askFor } from "./forms.js";
import { api, button, confirmed, empty, follow, guarded, h, iconButton, item } from "./kit.js";

const BULB = "M9 17h6M10 21h4M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8";
const CHATS = "It may also recall what you said in a conversation, until you delete that.";

const ask = (fields) => api("POST", "/api/memory", fields);

function correct({ entry, text }) {
  const field = h("textarea", { ariaLabel: "Fact", rows: 5, value: text });
  const store = (typed) => typed === text || ask({ op: "correct", entry, text: typed });
  return askFor("Correct this", field, "Save", store);
}

async function forget({ entry, text }) {
  const warning = h("p.muted", {}, "The agent no longer sees it, in old conversations either.");
  if (await confirmed("Forget this?", [h("p", {}, text.slice(0, 300)), warning], "Forget")) {
    await ask({ op: "forget", entry });
  }
}

async function memory(page) {
  const search = h("input", { type: "search", ariaLabel: "Search", placeholder: "Search" });
  const list = h("div.entries");
  let pages = 1;
  let newest = 0;

  async function refresh() {
    const [own, query, entries] = [++newest, search.value.trim(), []];
    let next = "";
    for (let count = 0; count < pages && (next || !count); count++) {
      const more = await ask({ query, from: next });
      if (own !== newest) return;
      entries.push(...more.entries);
      next = more.next;
    }
    const rows = entries.flatMap((each, index) => [
      ...(each.group === entries[index - 1]?.group ? [] : [h("h2", {}, each.group)]),
      item(
        { title: each.text, detail: each.origin, open: () => correct(each).then(refresh) },
        iconButton("trash", `Forget ${each.text}`, () => forget(each)),
      ),
    ]);
    const showMore = () => {
      pages += 1;
      return refresh();
    };
    let end = next ? button("More", showMore) : h("small", {}, CHATS);
    if (!rows.length) {
      end = query
        ? h("small", {}, "No entry has those words.")
        : empty("Nothing yet", "Ask the agent to remember a fact.");
    }
    list.replaceChildren(...rows, end);
  }

  search.onchange = guarded(() => {
    pages = 1;
    return refresh();
  });
  page.layout({ title: "Memory" }, search, list);
  await follow(page, "/api/memory/changes", refresh);
}

export const tab = { title: "Memory", symbol: BULB, rank: 16, pages: { memory } };
