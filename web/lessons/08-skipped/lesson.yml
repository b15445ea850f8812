version: 1
chapter: Conditions
title: Skipped is a third result
command: -i inventory.ini site.yml
hints:
  - Give each probe a name of its own.
  - 'Then choose between them: `(red_hat if debian is skipped else debian).stdout`.'
checks:
  - goal: Each host reports its own release
    that: said == ['Rocky 9.5' if host == 'web3' else '12.9']
    see: Report
  - goal: It holds after an upgrade
    unseen: upgraded
    that: said == ['Rocky 10.0' if host == 'web1' else '13.1']
    see: Report
