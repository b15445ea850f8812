- name: Deploy
  hosts: all
  gather_facts: false
  tasks:
    - name: Migrate the database
      debug:
        msg: migrate
      run_once: true
      when: "'db' in group_names"
