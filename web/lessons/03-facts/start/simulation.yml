version: 1
hosts:
  web1: { os: debian-12, facts: { memtotal_mb: 2048 } }
  db1: { os: rocky-9, facts: { memtotal_mb: 8192 } }
