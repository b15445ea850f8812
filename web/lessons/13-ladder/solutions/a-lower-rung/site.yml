- name: Size the service
  hosts: all
  gather_facts: false
  tasks:
    - name: Show the number of workers
      debug:
        msg: "{{ workers }}"
