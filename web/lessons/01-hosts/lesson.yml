version: 1
chapter: First steps
title: Say who it is for
command: -i inventory.ini site.yml
hints:
  - 'The line `hosts: all` chooses the hosts. It can name a group.'
  - 'Write `hosts: web`. A list of names would miss the next web server that someone adds.'
checks:
  - goal: The web servers say hello, and the database does not
    that: (said | length == 1) == ('web' in group_names)
  - goal: It holds when the fleet grows
    unseen: grown
    that: (said | length == 1) == ('web' in group_names)
