version: 1
chapter: Conditions
title: Turn a fact into a group
command: -i inventory.ini site.yml
hints:
  - 'In the first play, keep one task: `group_by`, with `key: "family_{{ ansible_facts.os_family }}"`.'
  - 'Start a second play with `- hosts: family_Debian`, and move the two tasks into it, without their conditions.'
checks:
  - goal: The Debian hosts do both tasks, and the others neither
    that: said == (['refreshed', 'tidied'] if os is match('debian|ubuntu') else [])
  - goal: Nothing is skipped
    that: skipped == 0
  - goal: It holds when the machines are rebuilt
    unseen: shuffled
    that: ["said == (['refreshed', 'tidied'] if os is match('debian|ubuntu') else [])", skipped == 0]
