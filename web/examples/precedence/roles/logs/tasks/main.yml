# Press Trace beside keep_days to see each
# definition. Then add `-e keep_days=1` above.
- name: Show the policy
  debug:
    msg: "{{ policy }}"

- name: Warn about short retention
  debug:
    msg: less than a week
  when: keep_days | int < 7
