- name: Greet the web servers
  hosts: all
  gather_facts: false
  tasks:
    - name: Say hello
      when: "'web' in group_names"
      debug:
        msg: "Hello from {{ inventory_hostname }}"
