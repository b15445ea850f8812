// Taking the course.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { journey, siteUrl } from "./support/playground.js";

const UNDERSTUDY = process.env.UNDERSTUDY ?? "target/debug/understudy";

/** One from each chapter: its title, and a solution that changes only site.yml. */
const LESSONS = [
  ["Say who it is for", "01-hosts/solutions/group"],
  ["Text is not a number", "06-types/solutions/convert"],
  ["A variable holds a template", "12-lazy/solutions/freeze"],
  ["rc: 0 from nothing", "16-rc-zero/solutions/force-the-probe"],
  ["The restart that never came", "22-handlers/solutions/flush"],
];

/**
 * @param {import("./support/playground.js").Playground} playground
 * @returns {import("playwright-core").Locator}
 */
function paneOf(playground) {
  return playground.page.getByRole("complementary", { name: "Lesson" });
}

/**
 * @param {import("./support/playground.js").Playground} playground
 * @param {string} title
 */
async function openLesson(playground, title) {
  await playground.press("button", "Lessons");
  await playground.press("button", new RegExp(`^${title}`));
  await playground.sees(paneOf(playground), title);
}

journey("complete a lesson of each chapter, and find them after a reload", async (visit) => {
  const playground = await visit();
  for (const [title, solution] of LESSONS) {
    await openLesson(playground, title);
    await playground.press("button", "Check my work");
    await playground.sees(paneOf(playground), "Not met");
    await playground.write(readFileSync(`web/lessons/${solution}/site.yml`, "utf8"));
    await playground.press("button", "Check my work");
    await playground.sees(paneOf(playground), "Lesson complete");
  }
  await playground.page.reload();
  await playground.sees(playground.editor, "flush_handlers");
  await playground.press("button", "Lessons");
  const menu = playground.page.getByRole("dialog", { name: "Lessons" });
  await playground.sees(menu, "Complete");
  assert.equal(await menu.getByText("Complete").count(), LESSONS.length);
});

journey("a failed check shows its cell, on hosts that the learner has not seen", async (visit) => {
  const playground = await visit({ url: `${siteUrl()}#lesson/01-hosts` });
  await playground.write(readFileSync("web/lessons/01-hosts/cheats/all-but-db/site.yml", "utf8"));
  await playground.press("button", "Check my work");
  await playground.press("button", "Show me");
  await playground.sees(playground.inspector, "redis1");
  await playground.press("button", "Back to yours");
  await playground.results.getByText("redis1").waitFor({ state: "detached" });
  await playground.sees(playground.editor, "all:!db");
});

journey("a prediction shows only the cells that were wrong", async (visit) => {
  const playground = await visit();
  await openLesson(playground, "Import or include");
  const quiz = playground.page.getByRole("region", { name: "Prediction" });
  for (const task of ["Create the database", "Mark the host as ready", "Tell the team"]) {
    const onReadyHost = quiz.getByRole("row", { name: task }).getByRole("button").last();
    await onReadyHost.click();
    await onReadyHost.click();
  }
  await playground.press("button", "See how I did");
  await playground.sees(quiz, "Tell the team on app1: skipped, not ok");
  assert.equal(await quiz.locator(".callout").count(), 1);
  await playground.press("button", "Show the run");
  await playground.sees(playground.cell("Tell the team", 1), "when");
});

journey("a teacher's link opens a lesson, whose text is never markup", async (visit) => {
  const folder = mkdtempSync(join(tmpdir(), "lesson-"));
  cpSync("web/lessons/01-hosts", folder, { recursive: true });
  const text = "<img src=x onerror=alert(1)>\n\n[bad](javascript:alert(1)) and **bold**\n";
  writeFileSync(join(folder, "lesson.md"), text);
  const share = ["lesson", "share", folder, "--base-url", siteUrl()];
  const url = execFileSync(UNDERSTUDY, share, { encoding: "utf8", stdio: "pipe" }).trim();
  rmSync(folder, { recursive: true });

  const playground = await visit({ url });
  await playground.sees(paneOf(playground), "<img src=x");
  assert.equal(await paneOf(playground).locator("img, a").count(), 0);
  await playground.press("button", "Show a solution");
  await playground.press("button", "Check my work");
  await playground.sees(paneOf(playground), "Lesson complete");
});

journey("progress of version 1 opens", async (visit) => {
  const playground = await visit();
  const stored = readFileSync("tests/browser/fixtures/progress-v1.json", "utf8");
  await playground.page.evaluate(
    (text) => localStorage.setItem("understudy.lesson.01-hosts", text),
    stored,
  );
  await openLesson(playground, "Say who it is for");
  await playground.sees(playground.editor, "Kept work");
});

journey(
  "the course is paged through, and a lesson starts with the files in a row",
  async (visit) => {
    const it = await visit();
    await it.press("button", "inventory.ini");
    await it.press("button", "Lessons");
    await it.press("button", "Say who it is for");
    await it.press("link", /^After this/);
    await it.sees(it.page.getByRole("navigation", { name: "Course" }), /^2 of \d+$/);
    await it.page.getByRole("navigation", { name: "Open a file" }).waitFor();
    await it.press("link", "Before this: Say who it is for");
    await it.sees(it.page.getByRole("heading"), "Say who it is for");
  },
);
