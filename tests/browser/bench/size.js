// How much there is to download.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SITE } from "../support/site.js";

export function weigh() {
  const names = readdirSync(SITE, { recursive: true }).filter((name) => name.includes("."));
  const sizes = names.map((name) => [
    name,
    gzipSync(readFileSync(join(SITE, name)), { level: 9 }).length,
  ]);
  sizes.sort(([, a], [, b]) => b - a);
  sizes.unshift(["All (the goal is 1600 kB)", sizes.reduce((sum, [, size]) => sum + size, 0)]);
  console.log("| File | Gzipped |\n| --- | ---: |");
  for (const [name, size] of sizes) console.log(`| ${name} | ${Math.ceil(size / 1000)} kB |`);
}
