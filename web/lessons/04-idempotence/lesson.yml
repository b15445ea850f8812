version: 1
chapter: First steps
title: Run it twice
command: -i inventory.ini site.yml
hints:
  - '`lineinfile` makes sure that a line is there. It takes `path` and `line`.'
  - 'Adding `changed_when: false` would only hide the change. The file would still grow.'
checks:
  - goal: The first run adds the line, and says so
    that: ["files['/etc/shop.conf'].text.split() == ['name=shop', 'workers=4']", changed == 1]
  - goal: The second run changes nothing
    after: [""]
    that: ["files['/etc/shop.conf'].text.split() == ['name=shop', 'workers=4']", changed == 0]
