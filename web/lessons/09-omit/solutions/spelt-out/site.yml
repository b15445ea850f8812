- name: Make the folders
  hosts: all
  become: true
  gather_facts: false
  vars:
    folders:
      - { path: /srv/uploads, mode: "0770" }
      - { path: /srv/keys }
  tasks:
    - name: Make each folder
      file:
        path: "{{ item.path }}"
        state: directory
        mode: "{{ item.mode if 'mode' in item else omit }}"
      loop: "{{ folders }}"
