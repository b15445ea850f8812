version: 1
chapter: Check mode
title: 'rc: 0 from nothing'
command: -i inventory.ini site.yml
opens: compare
hints:
  - The probe only reads, so it is safe to run in a dry run.
  - 'Add `check_mode: false` and `changed_when: false` to the probe.'
checks:
  - goal: The dry run says what the real run says
    flags: --check
    that: said == ['up to date' if host == 'app1' else 'needs a migration']
    see: Report
  - goal: It holds when the other host is behind
    unseen: swapped
    flags: --check
    that: said == ['up to date' if host == 'app2' else 'needs a migration']
    see: Report
  - goal: Probing does not count as a change
    that: changed == 0
    see: Probe*
