# It passes under ansible-playbook too.
- hosts: all
  gather_facts: false
  roles: [notes]
  tasks:
    - ansible.posix.acl: { path: /etc/hostname, entity: app, etype: user, permissions: rw, state: present }
      become: true
      register: acl

    - name: A short name, which ansible-core redirects to community.general
      read_csv: { path: /etc/shells, colour: red }
      ignore_errors: true
      register: redirected

    - community.general.sudoers: { name: app, user: app, commands: /bin/true }
      become: true
      register: rule

    - name: A parameter that only Ansible's module has
      group: { name: crew, gid_min: 4000, gid_max: 4000 }
      become: true
      register: crew

    - action: "{{ item }}"
      args: { word: two words }
      loop: [wants_json, holds_json, takes_pairs]
      register: programs

    - takes_pairs: { nap: 20 }
      timeout: 1
      ignore_errors: true
      register: slow

    - assert:
        that:
          - acl is changed and rule is changed and crew is changed
          - redirected.msg is match('Unsupported parameters')
          - programs.results | map(attribute='given.word') | unique == ['two words']
          - slow.timedout.period == 1
