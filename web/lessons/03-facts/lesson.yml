version: 1
chapter: First steps
title: Ask the host
command: -i inventory.ini site.yml
hints:
  - The facts that you need are `distribution` and `memtotal_mb`.
  - Replace `Debian` with `{{ ansible_facts.distribution }}`, and the number likewise.
checks:
  - goal: Each label is true
    that: >-
      files['/etc/label'].text | trim == {'web1': 'Debian with 2048 MB', 'db1': 'Rocky with 8192 MB'}[host]
    see: Write the label
  - goal: So is that of a machine that you have not seen
    unseen: rebuilt
    that: files['/etc/label'].text | trim == 'Ubuntu with 512 MB'
    see: Write the label
