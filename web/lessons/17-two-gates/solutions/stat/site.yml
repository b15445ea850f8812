- name: Get ready to deploy
  hosts: all
  gather_facts: false
  tasks:
    - name: Look for a lock
      stat:
        path: /srv/lock
      register: lock
      changed_when: false
      failed_when: false

    - name: Read the schema
      command: cat /srv/schema
      register: schema
      check_mode: false
      changed_when: false

    - name: Clean up
      debug:
        msg: clean
      when: lock.stat.exists

    - name: Migrate
      debug:
        msg: migrate
      when: "'behind' in schema.stdout"
