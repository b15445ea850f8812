version: 1
hosts:
  all:
    files:
      /etc/motd: { content: "Welcome\n", mode: "0644" }
  app1:
    commands:
      - { match: "shopctl schema-status", stdout: current, rc: 0 }
  app2:
    commands:
      - { match: "shopctl schema-status", stdout: behind, rc: 1 }
