- name: Show the policy
  debug:
    msg: "{{ policy }}"

- name: Warn about short retention
  debug:
    msg: less than a week
  when: keep_days | int < 7
