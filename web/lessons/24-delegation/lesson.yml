version: 1
chapter: Handlers and delegation
title: There, with the variables of here
command: -i inventory.ini site.yml
hints:
  - '`port` should be that of the web server, and is. `pool_file` belongs to `lb1`.'
  - Write `{{ hostvars.lb1.pool_file }}`.
checks:
  - goal: The pool on lb1 lists both servers with their own ports
    hosts: web
    that: hosts.lb1.files['/etc/pool.conf'].text.split() | sort == ['web1:8001', 'web2:8002']
  - goal: It follows the settings of the balancer
    unseen: moved
    hosts: web
    that: hosts.lb1.files['/srv/backends'].text.split() == ['shop:9000']
