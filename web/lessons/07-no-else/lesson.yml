version: 1
chapter: Conditions
title: There is no else
command: -i inventory.ini site.yml
predict: true
hints:
  - The second task negates each clause, but still joins them with "and".
  - 'Write one condition: `not (stage == "live" and memory >= 8)`.'
checks:
  - goal: Each host gets exactly one size, the right one
    that: said == ['large' if given.stage == 'live' and given.memory >= 8 else 'small']
    see: Use a small cache
  - goal: It holds at the boundary
    unseen: boundary
    that: said == ['large' if given.stage == 'live' and given.memory >= 8 else 'small']
    see: Use a small cache
