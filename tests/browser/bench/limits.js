// How soon the page refuses a project that is over a limit, and whether it carries on.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { printRow, Tab } from "./tab.js";

/** `cargo xtask bench limits` leaves a project here for each limit. */
const PROJECTS = join(process.env.CARGO_TARGET_DIR ?? "target", "limits");
const LONGEST_MESSAGE = 160;
const INFLATED_BYTES = 100 << 20;
/** A tab is slow to start, so it is used until its peak would hide the next project's. */
const WORN_MEGABYTES = 400;

/** The project becomes a draft as it opens, which tells its run from the example's. */
const OPENED = ".app:has(.title .badge)";
/** Where a refusal shows, the likeliest first. */
const REFUSALS = [
  ".app:not(:has(.title .badge)) .notice p",
  `${OPENED} [role=alert]`,
  `${OPENED} [aria-label=Inspector][aria-busy=false] .reason`,
];
const REFUSED = REFUSALS.join();

/** @param {import("./tab.js").Stage} stage */
export async function timeLimits(stage) {
  if (!existsSync(PROJECTS)) return console.log("Run `cargo xtask bench limits` first.");
  const folders = readdirSync(PROJECTS).map((name) => [
    name,
    (tab) => tab.timeFolder(join(PROJECTS, name), REFUSED),
  ]);
  const overruns = [...folders, ["link-size", timeLargeLink], ["zip-size", timeLargeZip]];
  printRow(["Limit", "Milliseconds", "Peak MB", "The page says"]);
  printRow(["---", "---:", "---:", "---"]);
  let tab;
  for (const [name, timeOverrun] of overruns.filter(([name]) => name.includes(stage.row))) {
    tab ??= await Tab.start(stage);
    const time = await timeOverrun(tab);
    const peak = await tab.peakMegabytes();
    printRow([name, time, peak, await refusal(tab)]);
    await tab.openExample("Which value wins");
    await tab.sees(tab.cell("Show the policy", 1), "keep 30 days");
    await tab.page.locator("[aria-label=Inspector][aria-busy=false]").waitFor();
    if (peak > WORN_MEGABYTES) tab = await tab.page.close();
  }
  await tab?.page.close();
}

/**
 * @param {Tab} tab
 * @returns {Promise<number>}
 */
function timeLargeLink(tab) {
  const fragment = `v1.${deflateSync(Buffer.alloc(INFLATED_BYTES, " ")).toString("base64url")}`;
  const follow = () => tab.page.evaluate((hash) => location.assign(`#${hash}`), fragment);
  return tab.time("hashchange", follow, REFUSED);
}

/**
 * @param {Tab} tab
 * @returns {Promise<number>}
 */
function timeLargeZip(tab) {
  const script = `
import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_DEFLATED) as archive:
    archive.writestr("site.yml", b" " * ${INFLATED_BYTES})`;
  const buffer = execFileSync("python3", ["-c", script]);
  const zip = { name: "large.zip", mimeType: "application/zip", buffer };
  return tab.time("change", () => tab.page.setInputFiles("#pick-zip", zip), REFUSED);
}

/**
 * @param {Tab} tab
 * @returns {Promise<string>}
 */
async function refusal(tab) {
  const texts = await Promise.all(REFUSALS.map((part) => tab.page.locator(part).allTextContents()));
  const words = texts.flat()[0].split(/[\s|]+/);
  return words
    .map((word) => word.replace(/^(.{30}).{10,}/, "$1…"))
    .join(" ")
    .slice(0, LONGEST_MESSAGE);
}
