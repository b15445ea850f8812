- hosts: all
  gather_facts: false
  tasks:
    - copy: { dest: /tmp/begun, content: "" }
    - debug: { msg: "{{ 'a' | shout }}" }
      when: false
    - ansible.posix.patch: { src: a, dest: b }
      when: false
    - ansible.posix.acl: { path: /tmp }
      async: 5
      when: false
    - debug: { msg: "{{ lookup('community.general.dig', 'a') }}" }
      tags: [lookup]
    - no.such.module:
      tags: [module]
