- name: My play
  hosts: all
  tasks:
    - name: Say hello
      debug:
        msg: Hello from {{ inventory_hostname }}
