version: 1
chapter: Check mode
title: A dry run that writes
command: -i inventory.ini site.yml
opens: check
hints:
  - Only the probe needs the keyword.
  - 'Move `check_mode: false` from the block to "Read the version".'
checks:
  - goal: The dry run leaves the host as it was
    flags: --check
    that: wrote == 0
    see: Write the settings
  - goal: It predicts just what the real run does
    that: [coverage == 100, "files['/etc/shop.conf'].text == 'version=2.4'"]
    see: Write the settings
