# An import copies its condition onto every task.
# Change import_tasks to include_tasks: it is asked once.
- name: First boot
  hosts: app
  gather_facts: false
  tasks:
    - name: Prepare new hosts
      import_tasks: prepare.yml
      when: prepared is not defined
