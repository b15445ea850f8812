// How soon the page refuses a project that is over a limit, and whether it carries on.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { printRow, Tab } from "./tab.js";

/** `cargo xtask bench limits` leaves a project here for each limit. */
const PROJECTS = process.env.UNDERSTUDY_LIMITS ?? "target/limits";
const LONGEST_MESSAGE = 140;

/** The project becomes a draft as it opens, which tells its run from the example's. */
const OPENED = ".app:has(.title .badge)";
/** Where a refusal shows, the likeliest first. */
const REFUSALS = [
  ".app:not(:has(.title .badge)) .notice p",
  `${OPENED} [role=alert]`,
  `${OPENED} [aria-label=Inspector][aria-busy=false] .reason`,
];

/** @param {import("./tab.js").Stage} stage */
export async function timeLimits(stage) {
  if (!existsSync(PROJECTS)) return console.log("Run `cargo xtask bench limits` first.");
  printRow(["Limit", "Milliseconds", "Peak MB", "The page says"]);
  printRow(["---", "---:", "---:", "---"]);
  for (const name of readdirSync(PROJECTS).filter((name) => name.includes(stage.row))) {
    const tab = await Tab.start(stage);
    const time = await tab.timeFolder(join(PROJECTS, name), REFUSALS.join());
    printRow([name, time, await tab.peakMegabytes(), await refusal(tab)]);
    await tab.openExample("Which value wins");
    await tab.sees(tab.cell("Show the policy", 1), "keep 30 days");
    await tab.page.close();
  }
}

/**
 * @param {Tab} tab
 * @returns {Promise<string>}
 */
async function refusal(tab) {
  const texts = await Promise.all(REFUSALS.map((part) => tab.page.locator(part).allTextContents()));
  return texts
    .flat()[0]
    .replace(/[\s|]+/g, " ")
    .slice(0, LONGEST_MESSAGE);
}
