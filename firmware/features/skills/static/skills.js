// The Web UI's Skills tab.

import { api, at, deleteButton, h, item } from "./kit.js";
import { markdown } from "./markdown.js";

async function skills(page) {
  const rows = (await api("GET", "/api/skills")).skills.map(
    ({ name, description, built_in, broken, device_lacks, cannot_run, on_sd_card }) =>
      item(
        {
          title: name,
          detail: [
            description,
            device_lacks && h("small.bad", {}, `May not work: this device lacks ${device_lacks}.`),
            cannot_run > 0 && h("small.bad", {}, `${cannot_run} of its scripts cannot run here.`),
            on_sd_card && h("small", {}, "Its files are on the SD card."),
          ],
          isBad: broken,
          open: !broken && (() => page.go("skill", name)),
        },
        !built_in && deleteButton(name, () => api("DELETE", at("skills", name)).then(page.reload)),
      ),
  );
  page.layout(
    { title: "Skills" },
    h("small", {}, "How-to guides that the agent reads when it needs them."),
    rows,
  );
}

async function skill(page, name) {
  const { text } = await api("GET", at("skills", name));
  page.layout({ title: name, back: () => page.go("skills") }, h("div.card", {}, markdown(text)));
}

export const tab = {
  title: "Skills",
  symbol: "M12 6v14M12 6Q8 3 3 5v14q5-2 9 1 4-3 9-1V5q-5-2-9 1",
  rank: 40,
  pages: { skills, skill },
};
