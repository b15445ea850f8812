- name: Install the web server
  hosts: all
  become: true
  tasks:
    - name: Install nginx
      package:
        name: nginx
