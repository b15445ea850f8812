- name: Get ready to deploy
  hosts: all
  gather_facts: false
  tasks:
    - name: Look for a lock
      command: test -e /srv/lock
      register: lock
      changed_when: false
      check_mode: false
      failed_when: false

    - name: Read the schema
      command: cat /srv/schema
      register: schema
      changed_when: false
      check_mode: false

    - name: Clean up
      debug:
        msg: clean
      when: lock.rc == 0

    - name: Migrate
      debug:
        msg: migrate
      when: "'behind' in schema.stdout"
