- name: Set up new hosts
  hosts: all
  gather_facts: false
  tasks:
    - name: Set up, if need be
      import_tasks: setup.yml
      when: state == "pending"
