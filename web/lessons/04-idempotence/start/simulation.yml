version: 1
hosts:
  all:
    files:
      /etc/shop.conf: { content: "name=shop\n" }
