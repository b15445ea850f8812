version: 1
hosts:
  all: { os: ubuntu, facts: { memtotal_mb: 512 } }
