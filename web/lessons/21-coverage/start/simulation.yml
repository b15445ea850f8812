version: 1
hosts:
  all:
    files:
      /srv/release: { content: "beta\n" }
      /srv/old.cache: { content: "stale\n" }
