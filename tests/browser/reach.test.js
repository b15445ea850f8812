import assert from "node:assert/strict";
import axe from "axe-core";
import { journey } from "./support/playground.js";

/** A panel and a tab of the inspector, each with text that shows once it has been drawn. */
const VIEWS = [
  ["Grid", "when false", "Why", "a fact of web3"],
  ["Output", "PLAY RECAP", "Result", "skip_reason"],
  ["Findings", "No findings", "Variables", "host facts"],
  ["Hosts", "Add a host", "Diff", "--diff"],
];

const SCREENS = [
  { colorScheme: "light", viewport: { width: 1440, height: 900 } },
  { colorScheme: "dark", viewport: { width: 390, height: 844 } },
];

for (const context of SCREENS) {
  const { colorScheme, viewport } = context;
  journey(`axe finds nothing serious: ${colorScheme}, ${viewport.width} wide`, async (visit) => {
    const it = await visit({ context });
    await it.page.evaluate(axe.source);
    for (const [panel, results, aspect, details] of VIEWS) {
      // On a phone, only the grid has the inspector beneath it.
      await it.press("tab", "Grid");
      await it.press("tab", aspect);
      await it.sees(it.inspector, details);
      await audit(it.page);
      await it.press("tab", panel);
      await it.sees(it.results, results);
      await audit(it.page);
    }
    await it.press("button", /^web1/);
    await it.page.getByLabel("os_family value").waitFor();
    await it.press("button", "Share");
    await it.page.getByRole("textbox", { name: "Link" }).waitFor();
    await audit(it.page);
  });
}

/** @param {import("playwright-core").Page} page */
async function audit(page) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
  assert.ok(await page.evaluate(() => document.body.scrollWidth <= innerWidth), "it overflows");
}
