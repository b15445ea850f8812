version: 1
hosts:
  web1: { os: fedora }
  web2: { os: ubuntu }
  web3: { os: debian-12 }
