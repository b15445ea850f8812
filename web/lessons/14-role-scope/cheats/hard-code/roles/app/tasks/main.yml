- name: Rotate the logs
  debug:
    msg: "app keeps 7"
