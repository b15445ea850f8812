- name: Greet the web servers
  hosts: web1,web2
  gather_facts: false
  tasks:
    - name: Say hello
      debug:
        msg: "Hello from {{ inventory_hostname }}"
