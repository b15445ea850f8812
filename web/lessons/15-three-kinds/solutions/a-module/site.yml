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
      copy:
        dest: /srv/db/ready
        content: ""
        force: false
