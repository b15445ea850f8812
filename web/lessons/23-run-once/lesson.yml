version: 1
chapter: Handlers and delegation
title: run_once asks only one host
command: -i inventory.ini site.yml
predict: true
hints:
  - '`groups.db` is the list of database hosts, so `groups.db[0]` is exactly one of them.'
  - 'Drop `run_once`, and write `when: inventory_hostname == groups.db[0]`. Or give the task a play of its own, for `db`.'
checks:
  - goal: Exactly one host migrates
    that: hosts.values() | map(attribute='said') | flatten == ['migrate']
    see: Migrate*
  - goal: It is a database host
    that: said == [] or 'db' in group_names
    see: Migrate*
  - goal: It holds for another fleet
    unseen: other
    that:
      - hosts.values() | map(attribute='said') | flatten == ['migrate']
      - said == [] or 'db' in group_names
    see: Migrate*
