version: 1
chapter: Check mode
title: Three kinds of support
command: -i inventory.ini site.yml
opens: check
hints:
  - 'Add `creates: /srv/db/ready` below `cmd`. It also makes the real run idempotent.'
checks:
  - goal: The dry run predicts a change on db1, and none on db2
    flags: --check
    that: [changed == (1 if host == 'db1' else 0), wrote == 0]
    see: Initialise it
  - goal: The real run agrees
    that: [changed == (1 if host == 'db1' else 0), "'/srv/db/ready' in files"]
    see: Initialise it
