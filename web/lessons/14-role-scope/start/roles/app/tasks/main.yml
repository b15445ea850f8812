- name: Rotate the logs
  debug:
    msg: "app keeps {{ keep_days }}"
