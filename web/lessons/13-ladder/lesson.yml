version: 1
chapter: Variables
title: Climb the precedence ladder
command: -i inventory.ini site.yml
hints:
  - A play's `vars` beat everything in the inventory, so a fallback does not belong there.
  - 'Add a file `group_vars/all.yml` with `workers: 2`, and delete the two `vars` lines from the play.'
checks:
  - goal: web1 gets 4, web2 gets 16 and db1 gets 2
    that: >-
      said | map('int') | list == [{'web1': 4, 'web2': 16, 'db1': 2}[host]]
  - goal: A new file under host_vars counts too
    unseen: tuned
    hosts: db1
    that: said | map('int') | list == [6]
  - goal: The command line still beats all
    flags: -e workers=1
    that: said | map('int') | list == [1]
