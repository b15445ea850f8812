// A `journey` gives each test a clean profile.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Playground } from "./page.js";
import { launch, serve } from "./site.js";

/** Generous, as a debug build on a busy machine is slow. A passing test never waits it out. */
const PATIENCE_MS = 60_000;

/** @typedef {{files?: Record<string, string>, draft?: object, url?: string, context?: object}} Visit */

let browser;
let site;

before(async () => {
  [browser, site] = await Promise.all([launch(), serve()]);
});

after(async () => {
  await browser.close();
  site.close();
});

/**
 * Fails on any uncaught error, blocked resource or request that leaves the site.
 * @param {string} name
 * @param {(visit: (options?: Visit) => Promise<Playground>) => Promise<void>} body
 */
export function journey(name, body) {
  test(name, async (t) => {
    const faults = [];
    await body(async ({ files, draft = files && draftOf(files), url = site.url, context } = {}) => {
      const profile = await browser.newContext({
        viewport: { width: 1440, height: 900 },
        permissions: ["clipboard-read", "clipboard-write"],
        serviceWorkers: "block",
        storageState: { cookies: [], origins: draft ? [storageWith(draft, url)] : [] },
        ...context,
      });
      t.after(() => profile.close());
      profile.setDefaultTimeout(PATIENCE_MS);
      watch(profile, new URL("./", url).href, faults);
      return new Playground(await profile.newPage()).open(url);
    });
    assert.deepEqual(faults, []);
  });
}

/** @returns {string} */
export function siteUrl() {
  return site.url;
}

/**
 * @param {Record<string, string>} files
 * @returns {object}
 */
function draftOf(files) {
  const all = Object.entries({ "inventory.ini": "[web]\nweb1\nweb2\n", ...files });
  return {
    version: 1,
    title: "Test",
    saved: 1,
    command: "-i inventory.ini site.yml",
    mode: "run",
    files: Object.fromEntries(all.map(([path, content]) => [path, { content }])),
  };
}

/**
 * @param {object} draft
 * @param {string} url
 * @returns {object}
 */
function storageWith(draft, url) {
  const localStorage = [{ name: "understudy.draft.test", value: JSON.stringify(draft) }];
  return { origin: new URL(url).origin, localStorage };
}

/**
 * @param {import("playwright-core").BrowserContext} profile
 * @param {string} home
 * @param {string[]} faults
 */
function watch(profile, home, faults) {
  profile.on("weberror", (event) => faults.push(event.error().message));
  profile.on("console", (message) => {
    const isOffline = message.text().includes("ERR_INTERNET_DISCONNECTED");
    if (message.type() === "error" && !isOffline) faults.push(message.text());
  });
  profile.on("request", (request) => {
    if (/^http/.test(request.url()) && !request.url().startsWith(home)) faults.push(request.url());
  });
}

/**
 * @param {string} tasks YAML for a list of tasks, with no indentation.
 * @returns {string}
 */
export function play(tasks) {
  return `- hosts: all\n  gather_facts: false\n  tasks:\n${tasks.replace(/^/gm, "    ")}\n`;
}
