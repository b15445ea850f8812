// How soon each panel shows: for a small project, and for large ones at two sizes.

import { LARGE, small } from "./projects.js";
import { printRow, Tab } from "./tab.js";

const RAN = '[aria-busy=false] [title="Subject"]';
const INSPECTED = "[aria-label=Inspector][aria-busy=false]";

/** In the order that they are taken. Each gives milliseconds. */
const STEPS = {
  Grid: (tab, { files }) => tab.timeFiles(files, `.app:has(.summary strong) ${RAN}`),
  Why: async (tab) => {
    await tab.time("click", () => tab.cell("Skipped", 1).click(), INSPECTED);
    return tab.time("click", () => tab.cell("Subject", 1).click(), INSPECTED);
  },
  Result: pressing("tab", "Result", INSPECTED),
  Arguments: pressing("tab", "Arguments", INSPECTED),
  Variables: pressing("tab", "Variables", ".ladder"),
  Diff: pressing("tab", "Diff", ".inspector :is(.diff, .empty)"),
  Output: async (tab) => {
    await tab.press("tab", "Why");
    return pressing("tab", "Output", ".output-text")(tab);
  },
  Hosts: pressing("tab", "Hosts", ".host"),
  "A host": pressing("button", /^web1\b/, ".record-name"),
  Share: pressing("button", "Share", ".menu .icon-report"),
  Compare: async (tab) => {
    await tab.page.keyboard.press("Escape");
    await tab.press("tab", "Grid");
    return pressing("radio", "Compare", ".meter")(tab);
  },
  Findings: pressing("tab", /^Findings/, ".finding"),
  "A key": async (tab, { typedIn }) => {
    await tab.page.getByTitle(typedIn, { exact: true }).click();
    await tab.editor.focus();
    return tab.time("keydown", () => tab.page.keyboard.type(" "), ".cm-line");
  },
};

/** @param {import("./tab.js").Stage} stage */
export async function timePanels(stage) {
  const columns = [...Object.keys(STEPS), "Peak MB"];
  printRow(["Milliseconds to show", ...columns]);
  printRow(["---", ...columns.map(() => "---:")]);
  const sized = LARGE.flatMap(({ unit, size, typedIn, make }) =>
    [size / 10, size].map((n) => ({
      name: `${n.toLocaleString("en")} ${unit}`,
      files: make(n),
      typedIn,
    })),
  );
  const projects = [{ name: "3 hosts by 12 tasks", files: small(), typedIn: "site.yml" }, ...sized];
  for (const project of projects.filter(({ name }) => name.includes(stage.row))) {
    const tab = await Tab.start(stage);
    const times = [];
    for (const step of Object.values(STEPS)) times.push(await step(tab, project));
    printRow([project.name, ...times, await tab.peakMegabytes()]);
    await tab.page.close();
  }
}

/**
 * @param {string} role
 * @param {string | RegExp} name
 * @param {string} shown
 * @returns {(tab: Tab) => Promise<number>}
 */
function pressing(role, name, shown) {
  return (tab) => tab.time("click", () => tab.press(role, name), shown);
}
