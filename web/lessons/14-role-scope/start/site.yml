- name: Set up the host
  hosts: all
  gather_facts: false
  roles:
    - app
    - audit
