- name: Install the web server
  hosts: all
  become: true
  tasks:
    - name: Install nginx with apt
      apt:
        name: nginx
      when: ansible_facts.os_family == "Debian"

    - name: Install nginx with dnf
      dnf:
        name: nginx
      when: ansible_facts.os_family == "RedHat"
