- name: Create the database
  debug:
    msg: created

- name: Mark the host as ready
  set_fact:
    state: ready

- name: Tell the team
  debug:
    msg: "{{ inventory_hostname }} is {{ state }}"
