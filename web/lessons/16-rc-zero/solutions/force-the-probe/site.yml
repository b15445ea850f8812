- name: Look at the schema
  hosts: all
  gather_facts: false
  tasks:
    - name: Probe the schema
      command: grep -q current /srv/schema
      register: probe
      failed_when: probe.rc > 1
      changed_when: false
      check_mode: false

    - name: Report
      debug:
        msg: "{{ 'up to date' if probe.rc == 0 else 'needs a migration' }}"
