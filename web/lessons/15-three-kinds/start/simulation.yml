version: 1
hosts:
  all:
    files:
      /srv/db: { state: directory }
  db2:
    files:
      /srv/db/ready: { content: "" }
