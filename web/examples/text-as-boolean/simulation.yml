version: 1
hosts:
  all:
    files:
      /var/cache/shop/index: { content: "stale\n" }
