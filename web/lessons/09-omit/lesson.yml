version: 1
chapter: Conditions
title: Leave an argument out
command: -i inventory.ini site.yml
hints:
  - Change `default('0755')` to `default(omit)`, with no quotes around `omit`.
checks:
  - goal: The uploads folder gets its mode
    that: files['/srv/uploads'].mode == '0770'
  - goal: The keys stay private
    that: [failed == 0, "files['/srv/keys'].mode == '0700'"]
  - goal: Any other mode set by hand stays too
    unseen: shared-keys
    that: files['/srv/keys'].mode == '0750'
