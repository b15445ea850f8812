- name: Archive the trail
  debug:
    msg: "audit keeps {{ audit_keep_days }}"
