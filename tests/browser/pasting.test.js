import assert from "node:assert/strict";
import { journey, play } from "./support/playground.js";

const PASTED = `- hosts: db
  gather_facts: false
  roles: [common]
  tasks:
    - import_tasks: users.yml
    - name: Configure
      template: { src: db.conf.j2, dest: /tmp/db.conf }
    - name: Finish
      include_tasks: finish.yml
`;

for (const [name, inventory] of [
  ["inventory.ini", "[web]\nweb1\n"],
  ["inventory.yml", "web:\n  hosts:\n    web1:\n"],
]) {
  journey(`a pasted playbook is offered each thing that it lacks, with ${name}`, async (visit) => {
    const it = await visit({ files: { "site.yml": PASTED, [name]: inventory } });
    await it.page.getByLabel("Arguments of ansible-playbook").fill(`-i ${name} site.yml`);
    await it.press("button", "Create roles/common/tasks/main.yml");
    await it.press("button", "Create users.yml");
    await it.press("button", "Add the group db");
    await it.sees(it.editor, /web1.*db1.*db2/s);
    await it.press("button", "Create templates/db.conf.j2");
    await it.sees(it.cell("Configure", 2), "changed");
    await it.cell("Finish", 1).click();
    await it.press("button", "Create finish.yml");
    await it.sees(it.cell("Finish", 1), "ok");
  });
}

journey("Enter after a key goes a level in", async (visit) => {
  const it = await visit({ files: { "site.yml": play("- name: Greet").trimEnd() } });
  await it.editor.press("ControlOrMeta+End");
  await it.page.keyboard.type("\ndebug:\nmsg: hello");
  await it.sees(it.cell("Greet", 1), "hello");
});

journey("a broken edit dims the inspector and the recap with the grid", async (visit) => {
  const it = await visit();
  await it.write("- hosts: [");
  await it.page.locator(".inspector.stale").waitFor();
  await it.page.locator(".summary .stale").waitFor();
  assert.equal(await it.page.locator(".cm-spotlight").count(), 0);
});
