version: 1
chapter: Check mode
title: Tasks that vanish
command: -i inventory.ini site.yml
opens: compare
hints:
  - One `copy` task, with `content` and `mode`, can do the work of all three, and it can predict.
  - '`ignore_errors` would quieten the dry run, and the real run too.'
checks:
  - goal: The dry run passes, and predicts a change
    flags: --check
    that: [failed == 0, changed > 0, wrote == 0]
  - goal: The real run makes a private key
    that: ["files['/etc/shop.key'].text | trim == 's3cret'", "files['/etc/shop.key'].mode == '0600'"]
