// The page as a user meets it.

import assert from "node:assert/strict";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

export class Playground {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.editor = page.locator(".cm-content");
    this.results = page.getByRole("region", { name: "Results" });
    this.inspector = page.getByRole("region", { name: "Inspector" });
  }

  /**
   * @param {string} url
   * @returns {Promise<this>}
   */
  async open(url) {
    await this.page.goto(url);
    await this.page.locator("[role=gridcell], [role=alert]").first().waitFor();
    return this;
  }

  /**
   * @param {string} task
   * @param {number} host Its place among the columns, from 1.
   * @returns {Locator}
   */
  cell(task, host) {
    const header = this.page.locator(`[role=rowheader][title="${task}"]`);
    return this.page
      .getByRole("row")
      .filter({ has: header })
      .locator(`[aria-colindex="${host + 1}"]`);
  }

  /**
   * Waits until a part of the page holds some text.
   * @param {Locator} part
   * @param {string | RegExp} text
   */
  async sees(part, text) {
    try {
      await part.filter({ hasText: text }).first().waitFor();
    } catch {
      assert.fail(`expected ${text} in ${part}, which has: ${await part.allInnerTexts()}`);
    }
  }

  /**
   * @param {string} role
   * @param {string | RegExp} name
   */
  async press(role, name) {
    await this.page.getByRole(role, { name, exact: true }).first().click();
  }

  /**
   * Replaces the open file's text.
   * @param {string} text
   */
  async write(text) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** @param {string} title */
  async openExample(title) {
    await this.page.getByTitle("Examples and drafts").click();
    await this.press("button", new RegExp(`^${title}`));
  }

  /**
   * @param {string} item The start of an entry in the Share menu.
   * @returns {Promise<string>} What it put on the clipboard.
   */
  async copy(item) {
    await this.press("button", "Share");
    await this.press("button", new RegExp(`^${item}`));
    await this.sees(this.page.locator(".notice"), "copied");
    await this.press("button", "Dismiss");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** @returns {Promise<string>} */
  async output() {
    await this.press("tab", "Output");
    await this.sees(this.results, "PLAY RECAP");
    return this.page.locator(".output-text").textContent();
  }
}
