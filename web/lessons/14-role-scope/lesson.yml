version: 1
chapter: Variables
title: Roles are not private
command: -i inventory.ini site.yml
hints:
  - The `vars` of `audit` beat the `defaults` of `app`, even inside `app`.
  - 'Begin a role''s variables with its name: rename the one in `audit` to `audit_keep_days`, in both of its files.'
checks:
  - goal: app keeps 7 days, and audit keeps 90
    that: said == ['app keeps 7', 'audit keeps 90']
    see: "*Rotate the logs"
  - goal: The inventory can still override the default of app, and audit takes no notice
    unseen: longer
    that: said == ['app keeps 14', 'audit keeps 90']
    see: "*Rotate the logs"
