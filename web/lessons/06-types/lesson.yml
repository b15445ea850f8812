version: 1
chapter: Conditions
title: Text is not a number
command: -i inventory.ini site.yml -e quiet=false
hints:
  - Convert the fact with `| int`, and take the quotes off the 10.
  - '`not quiet | bool` converts first and negates after.'
checks:
  - goal: Version 12 is modern, and version 9 is not
    that: ('modern' in said) == (host == 'new')
    see: Call it modern
  - goal: It holds for other versions
    unseen: versions
    that: ('modern' in said) == (host == 'old')
    see: Call it modern
  - goal: With quiet=false it signs off
    that: "'done' in said"
    see: Sign off
  - goal: With quiet=true it does not
    flags: -e quiet=true
    that: ["'done' not in said", failed == 0]
    see: Sign off
  - goal: A real boolean works too
    flags: |-
      -e '{"quiet": false}'
    that: "'done' in said"
    see: Sign off
