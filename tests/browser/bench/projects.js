// Projects that are large in one way each.

/** @typedef {Record<string, string>} Files */

/** A mix of ordinary tasks. */
const TASKS = [
  (n) => `copy: { content: "{{ inventory_hostname }} ${n}", dest: /tmp/file${n}, mode: "0644" }`,
  (n) => `command: echo ${n}, register: said, changed_when: false`,
  () => 'debug: { msg: "{{ said.stdout }}" }, when: said.rc == 0',
  (n) => `set_fact: { last: "{{ ${n} + 1 }}" }`,
  (n) => `file: { path: /tmp/dir${n}, state: directory }, when: inventory_hostname is search('1')`,
];

/** Each with its size at ten times the usual, and the file that is typed in. */
export const LARGE = [
  { unit: "hosts", size: 5000, typedIn: "inventory.ini", make: manyHosts },
  { unit: "tasks", size: 2000, typedIn: "site.yml", make: manyTasks },
  { unit: "items in a loop", size: 10_000, typedIn: "site.yml", make: longLoop },
  { unit: "MB of variables", size: 10, typedIn: "vars.yml", make: manyVariables },
  { unit: "lines in an edited file", size: 100_000, typedIn: "long.conf", make: longFile },
];

/**
 * @param {number} count
 * @returns {string[]}
 */
export function ordinaryTasks(count) {
  return Array.from({ length: count }, (_, n) => `name: Task ${n}, ${TASKS[n % TASKS.length](n)}`);
}

/**
 * @param {string[]} tasks Each a flow mapping without its braces.
 * @returns {string}
 */
export function playOf(tasks) {
  return `- hosts: all\n  gather_facts: false\n  tasks:\n${lines(tasks.length, (n) => `    - { ${tasks[n]} }`)}`;
}

/** @returns {Files} The least that has something to show in every panel. */
export function small() {
  return project({});
}

function manyHosts(hosts) {
  return project({ hosts });
}

function manyTasks(count) {
  return project({ hosts: 10, after: ordinaryTasks(count) });
}

function longLoop(items) {
  const subject = `copy: { content: "{{ item }}", dest: "/tmp/{{ item }}" }, loop: "{{ range(${items}) | list }}"`;
  return project({ subject });
}

function manyVariables(megabytes) {
  const user = (n) => `  user${n}: { uid: ${n}, shell: /bin/bash, comment: ${"x".repeat(44)} }`;
  return {
    ...project({
      before: ["include_vars: vars.yml"],
      subject: 'set_fact: { everyone: "{{ users }}" }, when: users | length > 0',
    }),
    "vars.yml": `users:\n${lines(megabytes * 10_000, user)}`,
  };
}

function longFile(count) {
  return {
    ...project({
      before: ["copy: { src: long.conf, dest: /tmp/long.conf }"],
      subject:
        "replace: { path: /tmp/long.conf, regexp: 'off$', replace: 'on' }, ignore_errors: true",
    }),
    "long.conf": lines(count, (n) => `setting${n} = ${n % 10 ? n : "off"}`),
  };
}

/** @returns {Files} Its grid has the rows "Skipped" and "Subject" near the top. */
function project({ hosts = 3, before = [], subject = TASKS[0](0), after = ordinaryTasks(10) }) {
  const tasks = ["name: Skipped, ping: {}, when: false", ...before];
  return {
    "site.yml": playOf([...tasks, `name: Subject, diff: true, ${subject}`, ...after]),
    "inventory.ini": lines(hosts, (n) => `web${n + 1}`),
  };
}

/**
 * @param {number} count
 * @param {(index: number) => string} line
 * @returns {string}
 */
function lines(count, line) {
  return Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
}
