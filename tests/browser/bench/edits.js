// How soon the grid shows, on a first visit and after an edit.

import { ordinaryTasks, playOf } from "./projects.js";

/** @typedef {import("./tab.js").Stage} Stage */

/** @param {Stage} stage */
export async function timeEdits(stage) {
  console.log("| Measure | Median | Range | Goal |\n| --- | ---: | ---: | ---: |");
  const visits = [];
  for (let count = 0; count < 5; count++) visits.push(await firstGrid(stage));
  report("First grid, on loopback", visits, 1000);

  const small = await edits(stage, 10, 50, 25);
  report(
    "10 hosts by 50 tasks: edit to grid",
    small.map(({ all }) => all),
    50,
  );

  const large = await edits(stage, 200, 200, 3);
  report(
    "200 by 200: edit to first rows",
    large.map(({ first }) => first),
    200,
  );
  report(
    "200 by 200: edit to all rows",
    large.map(({ all }) => all),
    3000,
  );
  report(
    "200 by 200: longest gap between frames, scrolling",
    large.map(({ gap }) => gap),
    100,
  );
}

/**
 * @param {Stage} stage
 * @returns {Promise<number>} Milliseconds from navigation, in a profile with nothing cached.
 */
async function firstGrid({ browser, site }) {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(site.url, { waitUntil: "commit" });
  const shown = () => document.querySelector("[role=gridcell]") && performance.now();
  const milliseconds = await (await page.waitForFunction(shown)).jsonValue();
  await page.close();
  return milliseconds;
}

/**
 * @param {Stage} stage
 * @param {number} hosts
 * @param {number} tasks
 * @param {number} count
 * @returns {Promise<{first: number, all: number, gap: number}[]>}
 */
async function edits({ browser, site }, hosts, tasks, count) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  const playbook = playOf(ordinaryTasks(tasks));
  const files = { "site.yml": { content: playbook }, hosts: { content: `web[1:${hosts}]\n` } };
  const draft = {
    version: 1,
    title: "Bench",
    saved: 1,
    command: "site.yml -i hosts",
    mode: "run",
    files,
  };
  await page.addInitScript(
    (text) => localStorage.setItem("understudy.draft.1", text),
    JSON.stringify(draft),
  );
  await page.goto(site.url);
  await page.locator(".summary strong").first().waitFor();
  await page.locator(".cm-content").press("ControlOrMeta+Home");
  for (const _ of playbook.split("Task 0")[0]) await page.keyboard.press("ArrowRight");
  const times = [];
  for (let edit = 1; edit <= count; edit++) {
    const watch = await page.evaluateHandle(timeEdit, "x".repeat(edit));
    await page.keyboard.type("x");
    times.push(await watch.evaluate(({ done }) => done));
  }
  await page.close();
  return times;
}

/**
 * Runs in the page, from the key's `beforeinput` until the grid is whole.
 * @param {string} prefix What the first task's name will start with.
 * @returns {{done: Promise<{first: number, all: number, gap: number}>}}
 */
function timeEdit(prefix) {
  const grid = document.querySelector("[role=grid]");
  const times = { gap: 0 };
  let start;
  const frame = (before) => {
    const now = performance.now();
    times.gap = Math.max(times.gap, now - before);
    if (times.first) grid.scrollBy(40, 40);
    if (times.all) grid.scrollTo(0, 0);
    else requestAnimationFrame(() => frame(now));
  };
  const begin = () => {
    start = performance.now();
    frame(start);
  };
  addEventListener("beforeinput", begin, { once: true, capture: true });
  const done = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (grid.querySelector(`[title^="${prefix}Task 0"]`))
        times.first ??= performance.now() - start;
      if (!times.first || grid.ariaBusy === "true") return;
      times.all = performance.now() - start;
      observer.disconnect();
      setTimeout(resolve, 200, times);
    });
    observer.observe(grid, { subtree: true, childList: true, attributes: true });
  });
  return { done };
}

/**
 * @param {string} name
 * @param {number[]} samples
 * @param {number} goal
 */
function report(name, samples, goal) {
  const sorted = samples.toSorted((a, b) => a - b).map(Math.round);
  const median = sorted[sorted.length >> 1];
  console.log(`| ${name} | ${median} ms | ${sorted[0]} to ${sorted.at(-1)} | ${goal} |`);
}
