version: 1
hosts:
  all: { os: debian-12 }
  web3: { os: rocky-9 }
