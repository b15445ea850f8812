- name: Look at the schema
  hosts: all
  gather_facts: false
  tasks:
    - name: Probe the schema
      slurp:
        src: /srv/schema
      register: probe

    - name: Report
      debug:
        msg: "{{ 'up to date' if 'current' in probe.content | b64decode else 'needs a migration' }}"
