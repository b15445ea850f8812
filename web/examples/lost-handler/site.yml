# web2 fails with a restart waiting.
# Press Run again, then lower min_free:
# all is green, yet web2 never restarts.
- name: Harden SSH
  hosts: web
  gather_facts: false
  become: true
  vars:
    min_free: 10
  tasks:
    - name: Forbid passwords
      copy:
        content: "PasswordAuthentication no\n"
        dest: /etc/ssh/sshd_config.d/keys.conf
        mode: "0644"
      notify: Restart sshd

    - name: Check the disk
      assert:
        that: free_gb >= min_free
        quiet: true

  handlers:
    - name: Restart sshd
      service:
        name: ssh
        state: restarted
