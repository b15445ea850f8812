# Brings a host to `version`. The first task must never run twice in one run.
- hosts: all
  gather_facts: false
  tasks:
    - name: Count
      shell: echo {{ attempt }} >>attempts
    - name: Large
      copy: { src: large, dest: ~/large }
    - name: Small
      copy: { content: "{{ (version ~ '\n') * 1000 }}", dest: "~/{{ item }}" }
      loop: [one, two]
    - name: Fetch
      fetch: { src: ~/large, dest: "fetched/{{ inventory_hostname }}", flat: true }
