import assert from "node:assert/strict";
import axe from "axe-core";
import { journey } from "./support/playground.js";

/** Each pair of tabs, with text that shows once both have been drawn. */
const VIEWS = [
  ["Grid", "Why", /when false.*a fact of web3/s],
  ["Output", "Result", /PLAY RECAP.*skip_reason/s],
  ["Findings", "Variables", /No findings.*host facts/s],
  ["Hosts", "Diff", /Add a host.*--diff/s],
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
    for (const [panel, aspect, text] of VIEWS) {
      await it.press("tab", panel);
      await it.press("tab", aspect);
      await it.sees(it.page.getByRole("main"), text);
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
