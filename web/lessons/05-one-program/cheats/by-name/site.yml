- name: Install the web server
  hosts: all
  become: true
  tasks:
    - name: Install nginx with apt
      apt:
        name: nginx
      when: ansible_facts.os_family == "Debian"

    - dnf:
        name: nginx
      when: inventory_hostname == "web3"
