version: 1
hosts:
  all:
    files:
      /srv/keys: { state: directory, mode: "0700" }
