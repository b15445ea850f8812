# Lists every command line on both machines while secrets are in use.
- hosts: host1
  gather_facts: false
  become: true
  vars:
    ansible_user: guarded
    ansible_password: login-secret
    ansible_become_password: login-secret
    ansible_ssh_extra_args: -o PubkeyAuthentication=no
    token: task-secret
  tasks:
    - copy: { content: "{{ token }}", dest: /tmp/private, mode: "0600", validate: "true %s" }
    - shell: cat /proc/[0-9]*/cmdline; su app -c 'grep -rs "task.secret" /tmp /var/tmp /dev/shm'; true
      args: { stdin: "{{ token }}" }
      environment: { TOKEN: "{{ token }}" }
      register: there
    - shell: cat /proc/[0-9]*/cmdline; true
      delegate_to: localhost
      become: false
      register: here
    - assert:
        that:
          - "'sshd' in there.stdout and 'PubkeyAuthentication=no' in here.stdout"
          - token not in there.stdout ~ here.stdout
          - ansible_password not in there.stdout ~ here.stdout
    - fail: { msg: "{{ token }}" }
      no_log: true
      ignore_errors: true
    - ping:
      vars: { ansible_become_password: wrong-secret }
      ignore_errors: true
