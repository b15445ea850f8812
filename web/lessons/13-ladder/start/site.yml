- name: Size the service
  hosts: all
  gather_facts: false
  vars:
    workers: 2
  tasks:
    - name: Show the number of workers
      debug:
        msg: "{{ workers }}"
