- name: Prepare the database
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Make its folder
      file:
        path: /srv/db
        state: directory

    - name: Initialise it
      command:
        cmd: touch /srv/db/ready
        creates: /srv/db/ready
      check_mode: false
