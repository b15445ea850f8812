- name: Archive the trail
  debug:
    msg: "audit keeps {{ keep_days }}"
