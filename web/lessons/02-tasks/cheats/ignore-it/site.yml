- name: Set up the web servers
  hosts: web
  gather_facts: false
  tasks:
    - name: Install nginx
      package:
        name: nginx
        state: present
      ignore_errors: true
