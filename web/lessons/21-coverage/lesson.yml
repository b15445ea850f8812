version: 1
chapter: Check mode
title: Raise the coverage to 100%
command: -i inventory.ini site.yml
opens: compare
hints:
  - 'The `file` module takes `state: directory` and `state: absent`.'
  - The last task is missed only because of the probe before it.
checks:
  - goal: Coverage is 100%
    that: coverage == 100
    see: Make the log folder
  - goal: The real run does what it did
    that: ["'/var/log/shop' in files", "'/srv/old.cache' not in files", "'/etc/shop.debug' in files"]
  - goal: The dry run changes nothing
    flags: --check
    that: wrote == 0
    see: Make the log folder
  - goal: A stable release gets no debugging
    unseen: stable
    that: [coverage == 100, "'/etc/shop.debug' not in files"]
