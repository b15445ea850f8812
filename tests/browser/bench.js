// Times the page in Chromium and weighs the site. Run it with `cargo xtask bench page`.
//
// On a site that is already built: `node tests/browser/bench.js [PART [ROW]]`, where ROW is part of
// a row's name. With `--cpu`, panels and limits are timed by the processor and not by the clock.

import { parseArgs } from "node:util";
import { timeEdits } from "./bench/edits.js";
import { timeLimits } from "./bench/limits.js";
import { timePanels } from "./bench/panels.js";
import { weigh } from "./bench/size.js";
import { launch, serve } from "./support/site.js";

const PARTS = { edits: timeEdits, panels: timePanels, limits: timeLimits, size: weigh };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { cpu: { type: "boolean" } },
});
const [part, row = ""] = positionals;
const [browser, site] = await Promise.all([launch(), serve()]);
for (const name of part ? [part] : Object.keys(PARTS)) {
  await PARTS[name]({ browser, site, row, cpu: values.cpu });
  console.log();
}
await browser.close();
site.close();
