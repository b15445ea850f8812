# 20 tasks, none of which is one of Understudy's own modules.
- hosts: all
  gather_facts: false
  become: true
  tasks:
    - community.general.filesize: { path: /srv/a, size: 1kB }
    - ansible.posix.acl: { path: /srv/a, entity: app, etype: user, permissions: rw, state: present }
    - community.general.sudoers: { name: a, user: app, commands: /srv/a }
    - community.general.pam_limits: { domain: a, limit_type: soft, limit_item: nofile, value: "4096" }
    - community.general.read_csv: { path: /etc/shells, fieldnames: [a] }
    - community.general.filesize: { path: /srv/b, size: 1kB }
    - ansible.posix.acl: { path: /srv/b, entity: app, etype: user, permissions: rw, state: present }
    - community.general.sudoers: { name: b, user: app, commands: /srv/b }
    - community.general.pam_limits: { domain: b, limit_type: soft, limit_item: nofile, value: "4096" }
    - community.general.read_csv: { path: /etc/shells, fieldnames: [b] }
    - community.general.filesize: { path: /srv/c, size: 1kB }
    - ansible.posix.acl: { path: /srv/c, entity: app, etype: user, permissions: rw, state: present }
    - community.general.sudoers: { name: c, user: app, commands: /srv/c }
    - community.general.pam_limits: { domain: c, limit_type: soft, limit_item: nofile, value: "4096" }
    - community.general.read_csv: { path: /etc/shells, fieldnames: [c] }
    - community.general.filesize: { path: /srv/d, size: 1kB }
    - ansible.posix.acl: { path: /srv/d, entity: app, etype: user, permissions: rw, state: present }
    - community.general.sudoers: { name: d, user: app, commands: /srv/d }
    - community.general.pam_limits: { domain: d, limit_type: soft, limit_item: nofile, value: "4096" }
    - community.general.read_csv: { path: /etc/shells, fieldnames: [d] }
