import assert from "node:assert/strict";
import { journey, play } from "./support/playground.js";

journey("changing os_family moves a host from apt to dnf, and keeps comments", async (visit) => {
  const it = await visit();
  await it.sees(it.inspector, /Install nginx with apt on web3.*"RedHat".*a fact of web3/s);

  await it.cell("Install nginx with dnf", 1).click();
  await it.sees(it.inspector, "a fact of web1");
  await it.press("button", "Edit");
  await it.page.getByLabel("os_family value").and(it.page.locator(":focus")).waitFor();
  await it.page.keyboard.type("RedHat\n");
  await it.press("tab", "Grid");
  await it.sees(it.cell("Install nginx with dnf", 1), "changed");
  await it.sees(it.cell("Install nginx with apt", 1), "when false");

  await it.press("button", "simulation.yml");
  await it.sees(it.editor, /# The hosts as the run finds them.*web1:\s*os: rocky-9/s);
});

journey("check mode shows a skipped command that registered rc: 0", async (visit) => {
  const it = await visit();
  await it.press("radio", "Check");
  await it.sees(it.cell("Test the settings", 2), "blind");
  await it.cell("Test the settings", 2).click();
  await it.press("tab", "Result");
  await it.sees(it.inspector, /Registered as test.*rc\s*0\s*integer\s*made up/s);
  await it.sees(it.inspector, /skipped\s*true/);
});

journey("a variable is traced to its line", async (visit) => {
  const it = await visit();
  await it.openExample("Which value wins");
  await it.press("button", "Trace keep_days");
  await it.sees(it.inspector.locator(".winner"), /3\s*integer.*host_vars/s);
  assert.equal(await it.inspector.locator(".struck").count(), 3);
  await it.press("button", "group_vars/all.yml:1");
  await it.sees(it.page.locator(".cm-content:focus"), "keep_days: 30");
});

journey("check is compared with real, and a fix raises the coverage", async (visit) => {
  const it = await visit();
  await it.openExample("A dry run that misleads");
  await it.sees(it.results, "covers 2 of 5");
  await it.sees(it.cell("Migrate the database", 2), "missed");
  await it.press("button", "First divergence");
  await it.sees(it.inspector, /Ask if the schema is current on app1.*unsupported/s);
  await it.press("tab", /^Findings/);
  await it.sees(it.results, "blind-decision");

  await it.editor.getByText("changed_when").click();
  await it.page.keyboard.press("Home");
  await it.page.keyboard.insertText("check_mode: false\n      ");
  await it.sees(it.results, "covers 5 of 5");
});

journey("an unknown command is scripted in one click", async (visit) => {
  const it = await visit({
    files: { "site.yml": play("- name: Probe\n  command: appctl version") },
  });
  await it.sees(it.cell("Probe", 1), "not simulated");
  await it.sees(it.inspector, /for every host:.*hosts:\s*all:/s);
  await it.press("button", "Script it");
  await it.sees(it.cell("Probe", 1), "changed");
  await it.sees(it.editor, "appctl version");
});

journey("a second run changes only what was edited, until the hosts are reset", async (visit) => {
  const it = await visit();
  await it.press("button", "Run again");
  await it.sees(it.results, /Run 2.*\D0 changed/s);
  await it.sees(it.cell("Reload nginx", 1), "not notified");
  await it.press("button", "site.conf.j2");
  await it.write("# another\n");
  await it.sees(it.cell("Write the site's settings", 1), "changed");
  await it.sees(it.cell("Install nginx with apt", 1), "ok");
  await it.press("button", "Reset");
  await it.sees(it.cell("Install nginx with apt", 1), "changed");
});

journey("hosts are browsed after the run, cloned, unplugged and removed", async (visit) => {
  const it = await visit();
  await it.press("tab", "Hosts");
  await it.press("button", /^web1/);
  await it.press("tab", "Files");
  await it.press("radio", "After");
  await it.page.getByLabel("Search by path").fill("site.conf");
  await it.sees(it.results, /site\.conf\s*added.*listen 8080/s);

  await it.press("button", "Clone web3");
  await it.page.getByRole("region", { name: "web4" }).getByLabel("Reachable").click();
  await it.press("button", "Remove web1");
  await it.press("tab", "Grid");
  await it.sees(it.page.getByRole("row").first(), /^Task\s*web2.*web4\s*rocky-9/s);
  await it.sees(it.cell("Gathering Facts", 3), "unreachable");
});

journey("values cross to the page with their types, digits and order", async (visit) => {
  const value = "{ b: 1.0, 2: 9007199254740993, 1: '<b>x</b>' }";
  const it = await visit({ files: { "site.yml": play(`- set_fact:\n    x: ${value}`) } });
  await it.press("tab", "Arguments");
  await it.sees(
    it.inspector,
    /b\s*1\.0\s*float\s*2\s*9007199254740993\s*integer\s*1\s*"<b>x<\/b>"/,
  );
});

journey("a large value is printed in part, which says how much is left out", async (visit) => {
  const it = await visit({
    files: { "site.yml": play('- debug: { msg: "{{ [range(500) | list] * 500 }}" }') },
  });
  await it.sees(it.inspector, /It printed.*list of 500 items.*480 more, which the page leaves/s);
  assert.match(await it.output(), /The page shows no more.*PLAY RECAP/s);
});

journey("a command shows what it printed, unless that may hold a secret", async (visit) => {
  const tasks = `- { name: Open, command: ls /none, ignore_errors: true }
- { name: Quiet, command: echo hunter2, no_log: true }
- { name: Vaulted, command: "echo {{ 'hunter2' | vault('key') | unvault('key') }}" }`;
  const it = await visit({ files: { "site.yml": play(tasks) } });
  await it.cell("Open", 1).click();
  await it.sees(it.inspector, /It printed.*No such file/s);
  for (const task of ["Quiet", "Vaulted"]) {
    await it.cell(task, 1).click();
    await it.sees(it.inspector.and(it.page.locator("[aria-busy=false]")), `${task} on web1`);
    await it.sees(it.inspector, "It printed");
    assert.doesNotMatch(await it.inspector.innerText(), /hunter2/);
  }
});

journey("a command that cannot start says that the host lacks it", async (visit) => {
  const it = await visit({ files: { "site.yml": play("- command: /usr/bin/psql -l") } });
  await it.sees(it.inspector, /Error executing command.*The host has no such program/s);
});
