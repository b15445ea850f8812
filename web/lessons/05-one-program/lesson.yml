version: 1
chapter: Conditions
title: One program, filtered for each host
command: -i inventory.ini site.yml
hints:
  - The `os_family` of Rocky and of Fedora is `RedHat`.
  - Copy the task, change `apt` to `dnf`, and change the condition.
checks:
  - goal: Every host has nginx, and none fails
    that: ["'nginx' in packages", failed == 0]
    see: Install*
  - goal: It holds for other distributions of the two families
    unseen: shuffled
    that: ["'nginx' in packages", failed == 0]
    see: Install*
