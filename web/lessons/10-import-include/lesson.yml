version: 1
chapter: Conditions
title: Import or include
command: -i inventory.ini site.yml
predict: true
hints:
  - The second task changes the very variable that the condition reads.
  - Change `import_tasks` to `include_tasks`.
checks:
  - goal: A pending host runs the whole file, and a ready one none of it
    that: said == (['created', host ~ ' is ready'] if given.state == 'pending' else [])
    see: Tell the team
  - goal: It holds for other hosts
    unseen: later
    that: said == (['created', host ~ ' is ready'] if given.state == 'pending' else [])
    see: Tell the team
