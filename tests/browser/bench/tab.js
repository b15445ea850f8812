// The page in a process of its own, with a stopwatch on it.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Playground } from "../support/page.js";

/**
 * @typedef {object} Stage
 * @property {import("playwright-core").Browser} browser
 * @property {{url: string}} site
 * @property {string} row Only rows with this in their name are measured.
 * @property {boolean} [cpu]
 */

const PATIENCE_MS = 60_000;

export class Tab extends Playground {
  #stage;
  #system;

  /**
   * @param {Stage} stage
   * @returns {Promise<Tab>}
   */
  static async start(stage) {
    const viewport = { width: 1440, height: 900 };
    const tab = new Tab(await stage.browser.newPage({ viewport, serviceWorkers: "block" }));
    tab.page.setDefaultTimeout(PATIENCE_MS);
    tab.#stage = stage;
    tab.#system = await stage.browser.newBrowserCDPSession();
    await tab.open(stage.site.url);
    await tab.page.locator(".reason").waitFor();
    return tab;
  }

  /**
   * @param {import("./projects.js").Files} files
   * @param {string} shown
   * @returns {Promise<number>}
   */
  async timeFiles(files, shown) {
    const folder = mkdtempSync(join(tmpdir(), "understudy-"));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    return this.timeFolder(folder, shown).finally(() => rmSync(folder, { recursive: true }));
  }

  /**
   * @param {string} folder
   * @param {string} shown
   * @returns {Promise<number>}
   */
  timeFolder(folder, shown) {
    return this.time("change", () => this.page.setInputFiles("#pick-folder", folder), shown);
  }

  /**
   * @param {string} event The kind of event that starts the clock.
   * @param {() => Promise<unknown>} act What causes it.
   * @param {string} shown A selector. The clock stops once a match has been painted.
   * @returns {Promise<number>} Milliseconds.
   */
  async time(event, act, shown) {
    const watch = await this.page.evaluateHandle(stopwatch, {
      event,
      shown,
      patience: PATIENCE_MS,
    });
    const before = await this.#processorTime();
    await act();
    const elapsed = await watch.evaluate(({ done }) => done);
    return Math.round(this.#stage.cpu ? (await this.#processorTime()) - before : elapsed);
  }

  /** @returns {Promise<number>} The most that the page and its worker have held. Linux only. */
  async peakMegabytes() {
    const peak = ({ id }) => readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1];
    return Math.round(Math.max(...(await this.#renderers()).map(peak)) / 1024);
  }

  async #processorTime() {
    return (await this.#renderers()).reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
  }

  async #renderers() {
    const { processInfo } = await this.#system.send("SystemInfo.getProcessInfo");
    return processInfo.filter(({ type }) => type === "renderer");
  }
}

/** @param {(string | number)[]} cells */
export function printRow(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

/**
 * Runs in the page.
 * @param {{event: string, shown: string, patience: number}} ends
 * @returns {{done: Promise<number>}}
 */
function stopwatch({ event, shown, patience }) {
  const done = new Promise((resolve, reject) => {
    setTimeout(reject, patience, new Error(`the page never showed ${shown}`));
    const look = (start) => {
      // A timer set in a frame's callback fires after that frame's layout and paint.
      if (document.querySelector(shown)) setTimeout(() => resolve(performance.now() - start));
      else requestAnimationFrame(() => look(start));
    };
    const begin = () => {
      const start = performance.now();
      requestAnimationFrame(() => look(start));
    };
    addEventListener(event, begin, { once: true, capture: true });
  });
  return { done };
}
