# Press Trace beside keep_days to see every definition,
# then add `-e keep_days=1` to the command above.
- name: Rotate the logs
  hosts: web
  gather_facts: false
  roles:
    - logs
