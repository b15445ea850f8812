- name: Set up new hosts
  hosts: all
  gather_facts: false
  tasks:
    - name: Remember the state
      set_fact:
        was_pending: "{{ state == 'pending' }}"

    - name: Set up, if need be
      import_tasks: setup.yml
      when: was_pending
