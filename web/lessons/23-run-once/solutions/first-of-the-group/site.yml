- name: Deploy
  hosts: all
  gather_facts: false
  tasks:
    - name: Migrate the database
      debug:
        msg: migrate
      when: inventory_hostname == groups.db[0]
