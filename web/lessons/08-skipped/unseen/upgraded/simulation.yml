version: 1
hosts:
  web2,web3:
    files:
      /etc/debian_version: { content: "13.1\n" }
  web1:
    os: rocky-9
    files:
      /etc/redhat-release: { content: "Rocky 10.0\n" }
