import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { Playground } from "./support/page.js";
import { journey, play, siteUrl } from "./support/playground.js";
import { SITE } from "./support/site.js";

const UNDERSTUDY = resolve(process.env.UNDERSTUDY ?? "target/debug/understudy");
const EXAMPLE = { cwd: "web/examples/precedence", encoding: "utf8" };
const ARGUMENTS = ["-i", "inventory.ini", "site.yml"];

const scratch = mkdtempSync(join(tmpdir(), "understudy-browser-"));
after(() => rmSync(scratch, { recursive: true }));

const greeting = (message) => play(`- name: Greet\n  debug:\n    msg: ${message}`);

journey("a link opens in a clean profile on the same cell, and runs in the CLI", async (visit) => {
  const it = await visit();
  await it.page.getByLabel("Arguments of").fill("-i inventory.ini site.yml -e 'http_port=\"9 9\"'");
  await it.sees(it.cell("Report", 2), "port 9 9");
  await it.cell("Report", 2).click();
  const link = await it.copy("Copy the link");

  const other = await visit({ url: link });
  await other.sees(other.page.locator("[role=gridcell][aria-selected=true]"), "port 9 9");
  await other.sees(other.inspector, "Report on web2");
  assert.equal(
    execFileSync(UNDERSTUDY, ["simulate", link], { encoding: "utf8" }),
    await other.output(),
  );

  const report = await it.copy("Copy a Markdown report");
  assert.match(report, /site\.yml.*Install nginx with apt.*PLAY RECAP/s);
  const [, source] = (await it.copy("Copy an embed")).match(/src="(.*?)"/);
  const embed = await visit({ url: source });
  await embed.sees(embed.inspector, "Report on web2");
  assert.equal(await embed.page.getByRole("button", { name: "Share" }).count(), 0);
});

journey("a link from the CLI gives the CLI's output; cut off, it says so", async (visit) => {
  const link = execFileSync(UNDERSTUDY, ["share", "--base-url", siteUrl(), ...ARGUMENTS], EXAMPLE);
  const it = await visit({ url: link.trim() });
  assert.equal(await it.output(), execFileSync(UNDERSTUDY, ["simulate", ...ARGUMENTS], EXAMPLE));
  await it.page.goto(link.slice(0, -40));
  await it.sees(it.page.locator(".notice"), "cut off");
});

journey("understudy serve opens a project", async (visit) => {
  const words = ["serve", "--no-open", "--port", "0", "--site", resolve(SITE), ...ARGUMENTS];
  const server = spawn(UNDERSTUDY, words, { cwd: EXAMPLE.cwd });
  try {
    const [url] = await once(createInterface(server.stdout), "line");
    const it = await visit({ url });
    await it.sees(it.cell("Show the policy", 2), "keep 3 days");
  } finally {
    server.kill();
  }
});

journey("an exported zip and a folder open again", async (visit) => {
  const it = await visit({ files: { "site.yml": greeting("zipped") } });
  const [download] = await Promise.all([
    it.page.waitForEvent("download"),
    it.press("button", "Export"),
  ]);
  await download.saveAs(join(scratch, "playbook.zip"));

  await it.page.locator("#pick-folder").setInputFiles(EXAMPLE.cwd);
  await it.sees(it.cell("Show the policy", 1), "keep 30 days");
  await it.page.locator("#pick-zip").setInputFiles(join(scratch, "playbook.zip"));
  await it.sees(it.cell("Greet", 1), "zipped");
});

journey("a dropped folder opens", async (visit) => {
  const it = await visit();
  const session = await it.page.context().newCDPSession(it.page);
  const data = { items: [], files: [resolve(EXAMPLE.cwd)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  }
  await it.sees(it.cell("Show the policy", 1), "keep 30 days");
});

journey("a draft survives a reload, a second tab and a link", async (visit) => {
  const first = await visit({ files: { "site.yml": greeting("linked") } });
  const link = await first.copy("Copy the link");
  await first.write(greeting("one"));
  await first.sees(first.cell("Greet", 1), "one");

  const second = await new Playground(await first.page.context().newPage()).open(siteUrl());
  await second.sees(second.cell("Greet", 1), "one");
  for (const [tab, message] of [
    [second, "two"],
    [first, "three"],
  ]) {
    await tab.write(greeting(message));
    await tab.sees(tab.cell("Greet", 1), message);
  }
  await second.page.reload();
  await second.sees(second.cell("Greet", 1), "two");

  await first.page.goto(link);
  await first.sees(first.cell("Greet", 1), "linked");
  await first.write(greeting("four"));
  await first.sees(first.cell("Greet", 1), "four");
  const stored = await first.page.evaluate(() => Object.values(localStorage).join());
  assert.deepEqual(stored.match(/(?<=msg: )\w+/g).sort(), ["four", "three", "two"]);
});

journey("a link of version 1 opens in its mode, on its cell", async (visit) => {
  const fragment = readFileSync("tests/browser/fixtures/link-v1.txt", "utf8").trim();
  const it = await visit({ url: `${siteUrl()}#${fragment}` });
  await it.sees(it.inspector, /Migrate the database on app2.*missed/s);
});

journey("a draft of version 1 opens", async (visit) => {
  const draft = JSON.parse(readFileSync("tests/browser/fixtures/draft-v1.json", "utf8"));
  const it = await visit({ draft });
  await it.sees(it.cell("Greet", 1), "héllo draft, check True");
  await it.press("button", "logo.bin");
  await it.sees(it.page.getByRole("region", { name: "Source" }), "binary file of 3 bytes");
});

journey("after one visit it works offline", async (visit) => {
  const it = await visit({ context: { serviceWorkers: "allow" } });
  await it.page.waitForFunction(() => navigator.serviceWorker.controller);
  await it.page.context().setOffline(true);
  await it.page.reload();
  await it.write(greeting("offline"));
  await it.sees(it.cell("Greet", 1), "offline");
});
