import assert from "node:assert/strict";
import { journey, play } from "./support/playground.js";

const greeting = (message) => play(`- name: Greet\n  debug:\n    msg: ${message}`);

journey("an edit shows in the grid, marked; a broken one dims it and says where", async (visit) => {
  const it = await visit({ files: { "site.yml": greeting("hello") } });
  await it.sees(it.cell("Greet", 1), "hello");

  await it.write(greeting(`"{{ 'bye' if inventory_hostname == 'web2' else 'hello' }}"`));
  await it.sees(it.cell("Greet", 2), "bye");
  assert.deepEqual(await it.page.locator(".grid-cell.fresh").allInnerTexts(), ["bye"]);

  const alert = it.page.getByRole("alert");
  await it.write(greeting("a: b"));
  await it.sees(alert, /mapping values.*site\.yml:6/is);
  await it.sees(it.page.locator(".grid.stale"), "bye");
  await it.page.locator(".cm-lintRange-error").first().waitFor();

  await it.write(play("- name: Greet\n  debgu:\n    msg: hello"));
  await it.sees(alert, /debgu.*site\.yml:[45].*did you mean.*debug/is);

  await it.write(greeting('"{{ nobody }}"'));
  await it.sees(it.cell("Greet", 1), "failed");
  await it.sees(it.inspector, /'nobody' is undefined.*site\.yml:6/s);
});

journey("the keyboard alone edits, leaves the editor and walks the grid", async (visit) => {
  const it = await visit({ files: { "site.yml": greeting("hello").trimEnd() } });
  const { keyboard } = it.page;
  const tabTo = async (selector) => {
    for (let presses = 0; !(await it.page.locator(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 40, `Tab never reached ${selector}`);
      await keyboard.press("Tab");
    }
  };
  await tabTo(".cm-content");
  await keyboard.press("ControlOrMeta+End");
  await keyboard.type(" there");
  await it.sees(it.cell("Greet", 1), "hello there");
  await keyboard.press("Escape");
  await tabTo("[role=grid]");
  await keyboard.press("ArrowRight");
  await it.sees(it.inspector, "Greet on web2");
  await keyboard.press("Enter");
  await it.page.locator(".cm-content:focus").waitFor();
});

journey("completion and hover come from the engine", async (visit) => {
  const files = { "site.yml": greeting('"{{ colour }}"'), "host_vars/web2.yml": "colour: teal\n" };
  const it = await visit({ files });
  await it.cell("Greet", 2).click();
  await it.editor.getByText("colour").hover();
  await it.sees(it.page.locator(".hover-card"), /colour on web2.*"teal".*text.*web2\.yml:1/s);

  await it.write(`${play("- lineinfile:")}        `);
  await it.page.keyboard.type("insertaf");
  await it.sees(it.page.getByRole("option"), "insertafter");
});

journey("files are added, renamed and deleted, each with its own undo", async (visit) => {
  const it = await visit({ files: { "site.yml": greeting("\"{{ who | default('nobody') }}\"") } });
  it.page.on("dialog", (dialog) => dialog.accept());
  await it.press("button", "New file");
  await it.page.keyboard.type("host_vars/web1.yml\n");
  await it.write("who: you\n");
  await it.sees(it.cell("Greet", 1), "you");

  await it.press("button", "site.yml");
  await it.editor.press("ControlOrMeta+z");
  await it.sees(it.editor, "default('nobody')");

  await it.page.getByTitle("host_vars/web1.yml", { exact: true }).hover();
  await it.press("button", "Rename host_vars/web1.yml");
  await it.page.keyboard.type("host_vars/web2.yml\n");
  await it.sees(it.cell("Greet", 2), "you");

  await it.page.getByTitle("host_vars", { exact: true }).hover();
  await it.press("button", "Delete host_vars");
  await it.sees(it.cell("Greet", 2), "nobody");
});

journey("a bare list of tasks is offered a play", async (visit) => {
  const it = await visit({ files: { "site.yml": "- name: Greet\n  debug: msg=hello\n" } });
  await it.press("button", "Add a play");
  await it.sees(it.cell("Greet", 2), "hello");
});

journey("a run with no hosts says so", async (visit) => {
  const it = await visit({ files: { "site.yml": greeting("hello").replace("all", "nobody") } });
  await it.sees(it.page.getByRole("alert"), /No task ran.*nobody/s);
});

journey("a runaway template is stopped, and the next edit runs", async (visit) => {
  const it = await visit({ files: { "site.yml": greeting("hello") } });
  const loops = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}";
  await it.write(play(`- debug: msg="${loops}"\n  loop: [${"1, ".repeat(500)}]`));
  await it.press("button", "Stop");
  await it.sees(it.page.getByRole("alert"), "stopped");
  await it.write(greeting("again"));
  await it.sees(it.cell("Greet", 1), "again");
});

journey("only the cells in view are drawn", async (visit) => {
  const tasks = Array.from({ length: 60 }, (_, n) => `- { name: Task ${n}, debug: { msg: x } }`);
  const files = { "site.yml": play(tasks.join("\n")), "inventory.ini": "web[01:40]\n" };
  const it = await visit({ files });
  await it.sees(it.results, "2400 ok");
  assert.ok((await it.page.getByRole("gridcell").count()) < 300);
  await it.page.getByRole("grid").press("Control+End");
  await it.page.getByRole("grid").press("End");
  await it.cell("Task 59", 40).waitFor();
});

journey(
  "a file that includes itself meets the limit, and not the end of the stack",
  async (visit) => {
    const again = "- include_tasks: again.yml";
    const it = await visit({ files: { "site.yml": play(again), "again.yml": again } });
    await it.sees(it.page.getByRole("alert"), "more than 600 deep");
  },
);
