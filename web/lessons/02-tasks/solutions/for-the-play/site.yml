- name: Set up the web servers
  hosts: web
  become: true
  gather_facts: false
  tasks:
    - name: Install nginx
      package:
        name: nginx
        state: present

    - name: Write the greeting
      copy:
        dest: /etc/motd
        content: Welcome
