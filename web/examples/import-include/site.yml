- name: First boot
  hosts: app
  gather_facts: false
  tasks:
    - name: Prepare new hosts
      import_tasks: prepare.yml
      when: prepared is not defined
