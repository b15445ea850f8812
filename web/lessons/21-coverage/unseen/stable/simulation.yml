version: 1
hosts:
  all:
    files:
      /srv/release: { content: "stable\n" }
