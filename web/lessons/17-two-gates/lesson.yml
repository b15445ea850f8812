version: 1
chapter: Check mode
title: Two gates, wrong in opposite ways
command: -i inventory.ini site.yml
opens: check
predict: true
hints:
  - 'Both probes only read, so both may have `check_mode: false`.'
  - 'For the lock there is a better way: the `stat` module has full support, and registers `stat.exists`.'
checks:
  - goal: The dry run cleans app1 only, and migrates app2 only
    flags: --check
    that: said == ['clean' if host == 'app1' else 'migrate']
    see: Clean up
  - goal: It holds for hosts in another state
    unseen: swapped
    flags: --check
    that: said == (['migrate'] if host == 'app1' else [])
    see: Migrate
  - goal: No decision rests on a made-up value
    flags: --check
    that: "'blind-decision' not in findings"
    see: Clean up
