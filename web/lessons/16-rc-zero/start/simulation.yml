version: 1
hosts:
  app1:
    files:
      /srv/schema: { content: "current\n" }
  app2:
    files:
      /srv/schema: { content: "behind\n" }
