# Passwords, keys and jump hosts.
- hosts: host1
  gather_facts: false
  tasks:
    - name: With a password
      command: id -un
      vars: &password
        ansible_user: guarded
        ansible_password: guarded-secret
        ansible_ssh_extra_args: -o PubkeyAuthentication=no -o ControlPath=none
      register: who
    - assert: { that: who.stdout == 'guarded' }

    - name: With a wrong password
      ping:
      vars: { <<: *password, ansible_password: wrong }
      register: refused
      ignore_unreachable: true
    - assert: { that: [refused.unreachable, "'Permission denied' in refused.msg"] }

    - name: With a key of its own
      command: id -un
      vars: { ansible_user: keyed, ansible_ssh_private_key_file: "{{ own_key }}" }
      register: who
    - assert: { that: who.stdout == 'keyed' }

    - name: To a port that only the jump host can reach
      shell: echo $SSH_CONNECTION
      vars: { ansible_port: 2222, ansible_ssh_extra_args: -o ProxyJump=host1 }
      register: connection
    - assert: { that: connection.stdout.endswith(' 2222') }
