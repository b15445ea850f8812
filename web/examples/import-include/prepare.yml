# An import puts its `when` on every task here.
# In site.yml, try include_tasks: it asks once.
- name: Make the folders
  file:
    path: ~/{{ item }}
    state: directory
    mode: "0755"
  loop: [data, logs]

- name: Remember that it is done
  set_fact:
    prepared: true

- name: Write the settings
  copy:
    content: "ready\n"
    dest: ~/data/settings
    mode: "0644"
