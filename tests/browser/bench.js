// Times the page in Chromium and weighs the site. Run it with `cargo xtask bench page`.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { launch, SITE, serve } from "./support/site.js";

/** @typedef {import("playwright-core").Page} Page */

/** A mix of ordinary tasks. Each name holds a tag, so that the grid shows which edit it is of. */
const TASKS = [
  (n) => `copy: { content: "{{ inventory_hostname }} ${n}", dest: /tmp/file${n}, mode: "0644" }`,
  (n) => `command: echo ${n}, register: said, changed_when: false`,
  () => 'debug: { msg: "{{ said.stdout }}" }, when: said.rc == 0',
  (n) => `set_fact: { last: "{{ ${n} + 1 }}" }`,
  (n) => `file: { path: /tmp/dir${n}, state: directory }, when: inventory_hostname is search('1')`,
];

const [browser, site] = await Promise.all([launch(), serve()]);
console.log("| Measure | Median | Range | Goal |\n| --- | ---: | ---: | ---: |");
const visits = [];
for (let count = 0; count < 5; count++) visits.push(await firstGrid());
report("First grid, on loopback", visits, 1000);

const small = await edits(10, 50, 25);
report(
  "10 hosts by 50 tasks: edit to grid",
  small.map(({ all }) => all),
  50,
);

const large = await edits(200, 200, 3);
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

weigh();
await browser.close();
site.close();

/** @returns {Promise<number>} Milliseconds from navigation, in a profile with nothing cached. */
async function firstGrid() {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(site.url, { waitUntil: "commit" });
  const shown = () => document.querySelector("[role=gridcell]") && performance.now();
  const milliseconds = await (await page.waitForFunction(shown)).jsonValue();
  await page.close();
  return milliseconds;
}

/**
 * @param {number} hosts
 * @param {number} tasks
 * @param {number} count
 * @returns {Promise<{first: number, all: number, gap: number}[]>}
 */
async function edits(hosts, tasks, count) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  const lines = Array.from(
    { length: tasks },
    (_, n) => `    - { name: Task ${n} @, ${TASKS[n % 5](n)} }`,
  );
  const playbook = `- hosts: all\n  gather_facts: false\n  tasks:\n${lines.join("\n")}\n`;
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

function weigh() {
  const names = readdirSync(SITE, { recursive: true }).filter((name) => name.includes("."));
  const sizes = names.map((name) => [
    name,
    gzipSync(readFileSync(join(SITE, name)), { level: 9 }).length,
  ]);
  sizes.sort(([, a], [, b]) => b - a);
  sizes.unshift(["All (the goal is 1600 kB)", sizes.reduce((sum, [, size]) => sum + size, 0)]);
  console.log("\n| File | Gzipped |\n| --- | ---: |");
  for (const [name, size] of sizes) console.log(`| ${name} | ${Math.ceil(size / 1000)} kB |`);
}
