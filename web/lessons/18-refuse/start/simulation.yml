version: 1
hosts:
  all:
    files:
      /srv/ticket: { content: "approved\n" }
