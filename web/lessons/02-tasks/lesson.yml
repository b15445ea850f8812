version: 1
chapter: First steps
title: Describe the state you want
command: -i inventory.ini site.yml
hints:
  - 'Put `become: true` below `hosts: web`, at the same depth. It then covers every task of the play.'
  - 'A new task starts with `- name:`, lined up with the first one. Under `copy:` go `dest: /etc/motd` and `content: Welcome`.'
checks:
  - goal: nginx is installed
    that: "'nginx' in packages"
    see: Install nginx
  - goal: /etc/motd says Welcome
    that: files['/etc/motd'].text | trim == 'Welcome'
  - goal: No task fails
    that: failed == 0
