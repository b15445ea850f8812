- name: Rotate the logs
  hosts: web
  gather_facts: false
  roles:
    - logs
