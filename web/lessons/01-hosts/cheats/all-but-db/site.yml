- name: Greet the web servers
  hosts: all:!db
  gather_facts: false
  tasks:
    - name: Say hello
      debug:
        msg: "Hello from {{ inventory_hostname }}"
