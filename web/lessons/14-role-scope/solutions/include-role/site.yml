- name: Set up the host
  hosts: all
  gather_facts: false
  roles:
    - app
  tasks:
    - name: Audit
      include_role:
        name: audit
