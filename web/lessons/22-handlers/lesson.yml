version: 1
chapter: Handlers and delegation
title: The restart that never came
command: -i inventory.ini site.yml -e disk_full=true
hints:
  - '`meta: flush_handlers` is a task that runs the waiting handlers there and then.'
  - 'Or give the play `force_handlers: true`, which runs them even on a host that has failed.'
checks:
  - goal: The disk check still stops the run
    that: exit_code == 2
  - goal: After the retry, the shop runs with its new settings
    after: [""]
    flags: -e disk_full=false
    that: files['/run/shop.loaded'].text == 'workers=8'
    see: Write the settings
  - goal: A third run restarts nothing
    after: ["", -e disk_full=false]
    flags: -e disk_full=false
    that: [changed == 0, wrote == 0]
    see: Restart the shop
