# Every way to log in and become another user. ansible-playbook passes this too.
- hosts: host1
  gather_facts: false
  tasks:
    - name: Others cannot enter the login's folder
      file: { path: /home/lab, mode: "0700" }
    - name: Who the task runs as
      command: id -un
      become: "{{ item.become | default(true) }}"
      become_user: "{{ item.wanted }}"
      become_method: "{{ item.method | default('sudo') }}"
      become_flags: "{{ item.flags | default(omit) }}"
      vars:
        ansible_user: "{{ item.login }}"
        ansible_become_password: "{{ item.password | default('') }}"
      register: who
      failed_when: who.stdout != item.wanted
      loop:
        - { login: lab, wanted: lab, become: false }
        - { login: lab, wanted: root }
        - { login: lab, wanted: root, password: not-needed }
        - { login: lab, wanted: app }
        - { login: lab, wanted: app, flags: -i }
        - { login: lab, wanted: nobody }
        - { login: guarded, wanted: root, password: guarded-secret }
        - { login: guarded, wanted: app, password: guarded-secret }
        - { login: app, wanted: root, method: su, password: root-secret }
        - { login: root, wanted: app, method: su }

    - name: Refusals
      ping:
      become: true
      become_method: "{{ item.method }}"
      vars:
        ansible_user: guarded
        ansible_become_password: "{{ item.password }}"
      loop:
        - { method: sudo, password: "" }
        - { method: sudo, password: wrong }
        - { method: su, password: wrong }
      register: refused
      ignore_errors: true
    - assert:
        that:
          - "'Missing sudo password' in refused.results[0].msg"
          - "'Incorrect sudo password' in refused.results[1].msg"
          - "'Incorrect su password' in refused.results[2].msg"

    - name: A user who was become is free to be changed, and the change is seen
      become: true
      block:
        - user: { name: passing }
        - { command: id -Gn, become_user: passing }
        - user: { name: passing, groups: app }
        - { command: id -Gn, become_user: passing, register: groups_now }
        - user: { name: passing, state: absent }
        - assert: { that: groups_now.stdout == 'passing app' }

    - name: A login user's new group waits for a new login
      user: { name: lab, groups: app }
      become: true
    - { command: id -Gn, register: before }
    - meta: reset_connection
    - { command: id -Gn, register: after }
    - assert: { that: [before.stdout == 'lab', after.stdout == 'lab app'] }

    - name: The next task sees a change to the login's environment
      lineinfile: { path: ~/.bashrc, line: export SEEN=yes, insertbefore: BOF }
    - { command: printenv SEEN }

    - name: A script runs although /tmp forbids it
      shell: mount --bind /tmp /tmp && mount -o remount,bind,noexec /tmp
      become: true
    - script: greet

    - name: sudo may insist on a terminal
      copy: { content: "Defaults:guarded requiretty\n", dest: /etc/sudoers.d/tty, mode: "0440" }
      become: true
    - meta: reset_connection
    - name: Every byte crosses a terminal
      shell: for n in $(seq 0 127); do printf "\\$(printf %o $n)"; done | tee /root/bytes
      become: true
      vars: &guarded { ansible_user: guarded, ansible_become_password: guarded-secret, ansible_become_flags: -H -S }
      register: bytes
    - copy: { content: "{{ bytes.stdout * 400 }}", dest: /root/copied }
      become: true
      vars: *guarded
    - { shell: "for n in $(seq 400); do cat /root/bytes; done | cmp - /root/copied", become: true }
