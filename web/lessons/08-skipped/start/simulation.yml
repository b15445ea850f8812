version: 1
hosts:
  all:
    files:
      /etc/debian_version: { content: "12.9\n" }
  web3:
    os: rocky-9
    files:
      /etc/redhat-release: { content: "Rocky 9.5\n" }
