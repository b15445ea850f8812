- name: Size the service
  hosts: all
  gather_facts: false
  vars:
    workers: "{{ {'web1': 4, 'web2': 16, 'db1': 2}[inventory_hostname] }}"
  tasks:
    - name: Show the number of workers
      debug:
        msg: "{{ workers }}"
