# The hosts as the run finds them.
version: 1
hosts:
  all:
    os: debian-12
    commands:
      - { match: "nginx -t", rc: 0 }
  web2:
    packages: { nginx: "1.22.1" }
  web3:
    os: rocky-9
