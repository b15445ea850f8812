version: 1
chapter: Check mode
title: Refuse to decide
command: -i inventory.ini site.yml
opens: check
hints:
  - Put a `fail` task between the two, with a `msg` that says why.
  - Its condition is `ticket is skipped`.
checks:
  - goal: The dry run fails, and decides nothing
    flags: --check
    that: [exit_code == 2, "said == []", "'blind-decision' not in findings"]
    see: Decide
  - goal: The dry run leaves the ticket alone
    flags: --check
    that: "'/srv/ticket' in files"
    see: Take the ticket
  - goal: The real run still deploys
    that: ["said == ['deploy']", exit_code == 0]
    see: Decide
