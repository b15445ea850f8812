version: 1
hosts:
  all:
    files:
      /srv/version: { content: "2.4\n" }
      /etc/shop.conf: { content: "version=2.3" }
