# The packages of Debian 12, Debian 13 and Ubuntu 24.04.
#
# version   one for each release, or one for all; null where a release lacks the package
# needs     the packages that come with it
# bin, sbin its programs. Where it is not installed they are "not found"
# says      what commands that ask for the version print; after 2>, on standard error
# users     NAME HOME [UID [SHELL]], each in the group of that name or number, made if need be
# groups    NAME [GID]
# services  each with any of: about, alias, reload, ports, banner, idle (not started on installing), static (never enabled),
#           wants (files, without any of which it fails),
#           and listen: the setting that names its ports, then the files and folders to find it in
# paths     as in linux.yml

base-files:
  version: [12.4+deb12u12, 13.8+deb13u1, 13ubuntu10.3]
  users: [daemon /usr/sbin 1, bin /bin 2, sys /dev 3, lp /var/spool/lpd 7, mail /var/mail 8, proxy /bin 13, www-data /var/www 33, backup /var/backups 34, nobody /nonexistent 65534]
  groups: [adm 4, tty 5, disk 6, dialout 20, cdrom 24, sudo 27, audio 29, src 40, shadow 42, utmp 43, video 44, plugdev 46, staff 50, users 100, nogroup 65534]
  paths:
    /etc/motd: "\nThis system is free software, and comes with no warranty.\n"
    /etc/environment: ""
    /etc/bash.bashrc:
    /etc/default/:
    /etc/init.d/:
    /etc/pam.d/*:
    /etc/security/limits.conf: "# <domain> <type> <item> <value>\n"
    /etc/security/limits.d/:
    /etc/skel/.bashrc: "# Read by bash for interactive shells.\n"
    /etc/skel/.profile: "# Read by login shells.\n"
    /etc/skel/.bash_logout: "# Read when a login shell ends.\n"
    /root/.bashrc: "# Read by bash for interactive shells.\n"
    /root/.profile: "# Read by login shells.\n"
    /var/backups/:
    /usr/sbin/nologin: program
    /usr/bin/perl: program
    /usr/bin/dnf: absent
    /usr/bin/yum: absent
    /usr/bin/rpm: absent
    /usr/bin/python: absent
    /usr/sbin/apk: absent
    /usr/sbin/getenforce: absent
passwd:
  version: ["1:4.13+dfsg1-1+deb12u1", "1:4.17.4-2", "1:4.13+dfsg1-4ubuntu3.2"]
  bin: gpasswd passwd chage
  sbin: useradd usermod userdel groupadd groupmod groupdel chpasswd adduser
  paths:
    /etc/default/useradd: "SHELL=/bin/sh\n"
    /etc/login.defs: "UMASK\t\t022\nHOME_MODE\t$home_mode\nPASS_MAX_DAYS\t99999\nPASS_MIN_DAYS\t0\nPASS_WARN_AGE\t7\nUID_MIN\t\t1000\nUID_MAX\t\t60000\n"
apt:
  version: [2.6.1, 3.0.3, 2.8.3]
  bin: apt apt-get apt-cache apt-mark
  paths:
    /etc/apt/apt.conf.d/:
    /etc/apt/keyrings/:
    /etc/apt/preferences.d/:
    /etc/apt/sources.list.d/:
    /etc/apt/trusted.gpg.d/:
    /usr/share/keyrings/:
    /var/cache/apt/*:
    /var/lib/apt/lists/*:
    /var/lib/apt/periodic/:
dpkg:
  version: [1.21.22, 1.22.21, 1.22.6ubuntu6.5]
  bin: dpkg dpkg-query dpkg-deb update-alternatives
  paths: { /etc/alternatives/: , /var/lib/dpkg/alternatives/: , /usr/sbin/policy-rc.d: absent }
debconf:
  version: [1.5.82, 1.5.91, 1.5.86ubuntu1]
  bin: debconf-show debconf-set-selections debconf-communicate
  sbin: dpkg-reconfigure
  paths: { /var/cache/debconf/: }
systemd:
  version: [252.39-1~deb12u1, 257.8-1~deb13u2, 255.4-1ubuntu8.11]
  bin: systemctl hostnamectl timedatectl journalctl
  sbin: service shutdown reboot
  groups: [systemd-journal]
  services: { systemd-journald: { static: true }, systemd-logind: { static: true }, dbus: { static: true } }
  paths:
    /run/systemd/system/:
    /etc/systemd/system/multi-user.target.wants/:
    /etc/systemd/journald.conf: "[Journal]\n#Storage=auto\n#SystemMaxUse=\n"
    /etc/tmpfiles.d/:
    /usr/lib/systemd/system/:
openssh-server:
  version: ["1:9.2p1-2+deb12u7", "1:10.0p1-7", "1:9.6p1-3ubuntu13.14"]
  needs: [openssh-client]
  sbin: sshd
  users: [sshd /run/sshd]
  services:
    ssh: { about: OpenBSD Secure Shell server, alias: sshd, reload: true, ports: [22], banner: "SSH-2.0-OpenSSH\r\n", listen: [Port, /etc/ssh/sshd_config, /etc/ssh/sshd_config.d] }
  paths:
    /etc/ssh/sshd_config.d/:
    /etc/ssh/ssh_host_ed25519_key 0600:
    /etc/ssh/ssh_host_ed25519_key.pub:
    /etc/ssh/ssh_host_rsa_key 0600:
    /etc/ssh/ssh_host_rsa_key.pub:
    /etc/ssh/sshd_config: |
      # Settings that are commented out show their defaults.
      Include /etc/ssh/sshd_config.d/*.conf

      #Port 22
      #AddressFamily any
      #ListenAddress 0.0.0.0
      #LogLevel INFO
      #LoginGraceTime 2m
      #PermitRootLogin prohibit-password
      #StrictModes yes
      #MaxAuthTries 6
      #MaxSessions 10
      #PubkeyAuthentication yes
      #PasswordAuthentication yes
      #PermitEmptyPasswords no
      KbdInteractiveAuthentication no
      #GSSAPIAuthentication no
      UsePAM yes
      #AllowAgentForwarding yes
      #AllowTcpForwarding yes
      X11Forwarding yes
      PrintMotd no
      #ClientAliveInterval 0
      #ClientAliveCountMax 3
      #UseDNS no
      #Banner none
      AcceptEnv LANG LC_*
      Subsystem	sftp	/usr/lib/openssh/sftp-server
openssh-client:
  version: ["1:9.2p1-2+deb12u7", "1:10.0p1-7", "1:9.6p1-3ubuntu13.14"]
  bin: ssh scp ssh-keygen ssh-keyscan
  paths: { /etc/ssh/ssh_config: "Include /etc/ssh/ssh_config.d/*.conf\n\nHost *\n    HashKnownHosts yes\n", /etc/ssh/ssh_config.d/: }
sudo:
  version: [1.9.13p3-1+deb12u2, 1.9.16p2-3, 1.9.15p5-3ubuntu5]
  says: { "sudo -V, sudo --version": "Sudo version VERSION" }
  sbin: visudo
  paths:
    /etc/sudoers.d/:
    /etc/sudoers 0440: "Defaults\tenv_reset\nroot\tALL=(ALL:ALL) ALL\n%sudo\tALL=(ALL:ALL) ALL\n@includedir /etc/sudoers.d\n"
python3:
  version: [3.11.2-1+b1, 3.13.5-1, 3.12.3-0ubuntu2]
  bin: python3 python$python
  paths: { /usr/lib/python$python/EXTERNALLY-MANAGED: }
python3-apt: { version: [2.6.0, 3.0.0, 2.7.7ubuntu5] }
ca-certificates:
  version: [20230311+deb12u1, "20250419", "20240203"]
  needs: [openssl]
  sbin: update-ca-certificates
  paths: { /usr/local/share/ca-certificates/: , /etc/ssl/certs/ca-certificates.crt: }
openssl:
  version: [3.0.17-1~deb12u3, 3.5.1-1+deb13u1, 3.0.13-0ubuntu3.6]
  bin: openssl
  paths: { /etc/ssl/openssl.cnf: , /etc/ssl/private/ 0700: }
procps:
  version: ["2:4.0.2-3", "2:4.0.4-9", "2:4.0.4-4ubuntu3.2"]
  bin: ps pgrep pkill free uptime
  sbin: sysctl
  paths: { /etc/sysctl.conf: "# Kernel parameters, set at boot.\n#net.ipv4.ip_forward=1\n" }
iproute2: { version: [6.1.0-3, 6.15.0-1, 6.1.0-1ubuntu6.2], bin: ip ss }
tzdata:
  version: [2025b-0+deb12u2, 2025b-4+deb13u1, 2025b-0ubuntu0.24.04.1]
  paths: { /etc/timezone: "Etc/UTC\n" }
cron:
  version: [3.0pl1-162, 3.0pl1-197, 3.0pl1-184ubuntu2]
  bin: crontab
  sbin: cron
  groups: [crontab]
  services: { cron: { about: Regular background program processing daemon } }
  paths:
    /etc/crontab: "SHELL=/bin/sh\n17 *\t* * *\troot\tcd / && run-parts --report /etc/cron.hourly\n"
    /etc/cron.d/:
    /etc/cron.hourly/:
    /etc/cron.daily/:
    /etc/cron.weekly/:
    /etc/cron.monthly/:
    /var/spool/cron/crontabs/ 1730 root crontab:

nginx:
  version: [1.22.1-9+deb12u3, 1.26.3-3+deb13u1, 1.24.0-2ubuntu7.5]
  says: { "nginx -v": "2>nginx version: nginx/VERSION" }
  needs: [nginx-common]
  sbin: nginx
  services:
    nginx: { about: A high performance web server and a reverse proxy server, reload: true, listen: [listen, /etc/nginx/nginx.conf, /etc/nginx/conf.d, /etc/nginx/sites-enabled] }
nginx-common:
  version: [1.22.1-9+deb12u3, 1.26.3-3+deb13u1, 1.24.0-2ubuntu7.5]
  paths:
    /etc/nginx/conf.d/:
    /etc/nginx/modules-available/:
    /etc/nginx/modules-enabled/:
    /etc/nginx/snippets/fastcgi-php.conf:
    /etc/nginx/fastcgi_params:
    /etc/nginx/proxy_params:
    /etc/nginx/mime.types:
    /etc/nginx/sites-enabled/default: -> /etc/nginx/sites-available/default
    /usr/share/nginx/html/:
    /usr/share/nginx/html/index.html: "<h1>Welcome to nginx!</h1>\n"
    /var/www/html/index.nginx-debian.html: "<h1>Welcome to nginx!</h1>\n"
    /var/log/nginx/ 0755 root adm:
    /var/log/nginx/access.log 0640 www-data adm: ""
    /var/log/nginx/error.log 0640 www-data adm: ""
    /etc/logrotate.d/nginx:
    /etc/nginx/sites-available/default: |
      server {
      	listen 80 default_server;
      	listen [::]:80 default_server;
      	root /var/www/html;
      	index index.html index.htm index.nginx-debian.html;
      	server_name _;
      }
    /etc/nginx/nginx.conf: |
      user www-data;
      worker_processes auto;
      pid /run/nginx.pid;
      error_log /var/log/nginx/error.log;
      include /etc/nginx/modules-enabled/*.conf;

      events {
      	worker_connections 768;
      }

      http {
      	sendfile on;
      	# server_tokens off;
      	include /etc/nginx/mime.types;
      	access_log /var/log/nginx/access.log;
      	gzip on;
      	include /etc/nginx/conf.d/*.conf;
      	include /etc/nginx/sites-enabled/*;
      }
apache2:
  version: [2.4.65-1~deb12u1, 2.4.65-2, 2.4.58-1ubuntu8.8]
  says: { "apache2 -v, apache2ctl -v, apachectl -v": "Server version: Apache/VERSION (Debian)" }
  needs: [apache2-utils]
  sbin: apache2 apache2ctl apachectl a2enmod a2dismod a2ensite a2dissite a2enconf a2disconf
  services:
    apache2: { about: The Apache HTTP Server, reload: true, listen: [Listen, /etc/apache2/ports.conf] }
  paths:
    /etc/apache2/apache2.conf: "Timeout 300\nKeepAlive On\nInclude ports.conf\nIncludeOptional mods-enabled/*.load\nIncludeOptional conf-enabled/*.conf\nIncludeOptional sites-enabled/*.conf\n"
    /etc/apache2/ports.conf: "Listen 80\n\n<IfModule ssl_module>\n\tListen 443\n</IfModule>\n"
    /etc/apache2/envvars:
    /etc/apache2/conf-available/security.conf: "ServerTokens OS\nServerSignature On\nTraceEnable Off\n"
    /etc/apache2/conf-enabled/security.conf: -> ../conf-available/security.conf
    /etc/apache2/mods-available/*: expires.load headers.load http2.load proxy.load proxy_fcgi.load proxy_http.load rewrite.load socache_shmcb.load ssl.load
    /etc/apache2/mods-enabled/:
    /etc/apache2/sites-available/000-default.conf: "<VirtualHost *:80>\n\tServerAdmin webmaster@localhost\n\tDocumentRoot /var/www/html\n</VirtualHost>\n"
    /etc/apache2/sites-available/default-ssl.conf:
    /etc/apache2/sites-enabled/000-default.conf: -> ../sites-available/000-default.conf
    /var/www/html/index.html: "<h1>It works!</h1>\n"
    /var/log/apache2/ 0750 root adm:
apache2-utils: { version: [2.4.65-1~deb12u1, 2.4.65-2, 2.4.58-1ubuntu8.8], bin: ab htpasswd }
haproxy:
  version: [2.6.12-1+deb12u3, 3.0.11-1+deb13u1, 2.8.5-1ubuntu3.4]
  sbin: haproxy
  users: [haproxy /var/lib/haproxy]
  services: { haproxy: { about: HAProxy Load Balancer, reload: true, listen: [bind, /etc/haproxy/haproxy.cfg] } }
  paths:
    /etc/haproxy/haproxy.cfg: "global\n\tuser haproxy\n\tgroup haproxy\n\tdaemon\n\ndefaults\n\tmode\thttp\n"
    /etc/haproxy/errors/*:
    /etc/default/haproxy: "#CONFIG=\"/etc/haproxy/haproxy.cfg\"\n"
postgresql: { version: [15+248, 17+278, 16+257build1.1], needs: [postgresql-$postgresql] }
postgresql-contrib: { version: [15+248, 17+278, 16+257build1.1], needs: [postgresql-$postgresql] }
postgresql-$postgresql:
  version: [15.14-0+deb12u1, 17.6-0+deb13u1, 16.10-0ubuntu0.24.04.1]
  says: { "psql -V, psql --version": "psql (PostgreSQL) VERSION" }
  bin: psql pg_dump pg_isready pg_ctlcluster pg_lsclusters createdb createuser
  users: [postgres /var/lib/postgresql - /bin/bash]
  groups: [ssl-cert]
  services:
    postgresql: { about: PostgreSQL RDBMS, reload: true, ports: [5432], listen: [port, /etc/postgresql/$postgresql/main/postgresql.conf] }
  paths:
    /etc/postgresql/$postgresql/main/ 0755 postgres:
    /etc/postgresql/$postgresql/main/conf.d/ 0755 postgres:
    /etc/postgresql/$postgresql/main/postgresql.conf 0644 postgres: "#listen_addresses = 'localhost'\nport = 5432\nmax_connections = 100\nshared_buffers = 128MB\ninclude_dir = 'conf.d'\n"
    /etc/postgresql/$postgresql/main/pg_hba.conf 0640 postgres: "local   all   postgres   peer\nlocal   all   all   peer\nhost    all   all   127.0.0.1/32   scram-sha-256\n"
    /var/lib/postgresql/ 0755 postgres:
    /var/lib/postgresql/$postgresql/main/* 0700 postgres:
    /var/lib/postgresql/$postgresql/main/PG_VERSION 0600 postgres: "$postgresql\n"
    /var/log/postgresql/ 1775 root postgres:
    /run/postgresql/ 2775 postgres:
mariadb-server:
  version: ["1:10.11.14-0+deb12u2", "1:11.8.3-0+deb13u1", "1:10.11.13-0ubuntu0.24.04.1"]
  needs: [mariadb-client]
  sbin: mariadbd mysqld
  users: [mysql /nonexistent - /bin/false]
  services:
    mariadb: { about: MariaDB database server, alias: mysql, ports: [3306], listen: [port, /etc/mysql/my.cnf, /etc/mysql/mariadb.conf.d] }
  paths:
    /etc/mysql/my.cnf: "[client-server]\nsocket = /run/mysqld/mysqld.sock\n!includedir /etc/mysql/conf.d/\n!includedir /etc/mysql/mariadb.conf.d/\n"
    /etc/mysql/conf.d/:
    /etc/mysql/mariadb.conf.d/50-server.cnf: "[mysqld]\nbind-address            = 127.0.0.1\n"
    /var/lib/mysql/* 0755 mysql:
    /run/mysqld/* 0755 mysql:
default-mysql-server: { version: [1.1.0, 1.1.1, null], needs: [mariadb-server] }
mariadb-client:
  version: ["1:10.11.14-0+deb12u2", "1:11.8.3-0+deb13u1", "1:10.11.13-0ubuntu0.24.04.1"]
  says: { "mysql --version, mariadb --version": "mysql  Ver 15.1 Distrib VERSION-MariaDB, for Linux (x86_64)" }
  bin: mariadb mysql mysqladmin mysqldump
redis: { version: ["5:7.0.15-1~deb12u6", "5:8.0.2-3+deb13u1", "5:7.0.15-1ubuntu0.24.04.2"], needs: [redis-server] }
redis-server:
  version: ["5:7.0.15-1~deb12u6", "5:8.0.2-3+deb13u1", "5:7.0.15-1ubuntu0.24.04.2"]
  bin: redis-server redis-cli
  users: [redis /var/lib/redis]
  services:
    redis-server: { about: Advanced key-value store, alias: redis, ports: [6379], listen: [port, /etc/redis/redis.conf] }
  paths:
    /etc/redis/ 2770 redis:
    /etc/redis/redis.conf 0640 redis: "bind 127.0.0.1 -::1\nprotected-mode yes\nport 6379\ndir /var/lib/redis\n# requirepass foobared\n# maxmemory <bytes>\nappendonly no\n"
    /var/lib/redis/ 0750 redis:
    /var/log/redis/ 2750 redis adm:
memcached:
  version: [1.6.18-1, 1.6.38-1, 1.6.24-1build3]
  bin: memcached
  users: [memcache /nonexistent - /bin/false]
  services: { memcached: { about: memcached daemon, ports: [11211], listen: [-p, /etc/memcached.conf] } }
  paths: { /etc/memcached.conf: "-d\nlogfile /var/log/memcached.log\n-m 64\n-p 11211\n-u memcache\n-l 127.0.0.1\n" }
php-fpm: { version: ["2:8.2+93", "2:8.4+96", "2:8.3+93ubuntu2"], needs: [php$php-fpm] }
php-cli: { version: ["2:8.2+93", "2:8.4+96", "2:8.3+93ubuntu2"], needs: [php$php-cli] }
php$php-cli:
  version: [8.2.29-1~deb12u1, 8.4.11-1, 8.3.6-0ubuntu0.24.04.5]
  says: { "php -v, php --version": "PHP VERSION (cli)" }
  bin: php php$php
  paths: { /etc/php/$php/cli/php.ini: "[PHP]\nmemory_limit = -1\n", /etc/php/$php/cli/conf.d/*: , /etc/php/$php/mods-available/*: }
php$php-fpm:
  version: [8.2.29-1~deb12u1, 8.4.11-1, 8.3.6-0ubuntu0.24.04.5]
  needs: [php$php-cli]
  sbin: php-fpm$php
  services: { php$php-fpm: { about: The PHP FastCGI Process Manager, reload: true, listen: [listen, /etc/php/$php/fpm/pool.d] } }
  paths:
    /etc/php/$php/fpm/php-fpm.conf: "[global]\ninclude=/etc/php/$php/fpm/pool.d/*.conf\n"
    /etc/php/$php/fpm/php.ini: "[PHP]\nmax_execution_time = 30\nmemory_limit = 128M\npost_max_size = 8M\nupload_max_filesize = 2M\n"
    /etc/php/$php/fpm/conf.d/*:
    /etc/php/$php/fpm/pool.d/www.conf: "[www]\nuser = www-data\ngroup = www-data\nlisten = /run/php/php$php-fpm.sock\npm = dynamic\npm.max_children = 5\n"
docker.io:
  version: [20.10.24+dfsg1-1+deb12u1, 26.1.5+dfsg1-9, 28.2.2-0ubuntu1~24.04.1]
  says: { "docker -v, docker --version": "Docker version VERSION" }
  needs: [iptables]
  bin: docker containerd
  sbin: dockerd
  groups: [docker]
  services: { docker: { about: Docker Application Container Engine, reload: true }, containerd: }
  paths: { /etc/docker/: , /var/lib/docker/* 0710: }
chrony:
  version: [4.3-2+deb12u1, 4.6.1-3, 4.5-1ubuntu4.2]
  bin: chronyc
  sbin: chronyd
  users: [_chrony /var/lib/chrony]
  services: { chrony: { about: "chrony, an NTP client/server", alias: chronyd } }
  paths:
    /etc/chrony/chrony.conf: "confdir /etc/chrony/conf.d\npool 2.debian.pool.ntp.org iburst\nsourcedir /etc/chrony/sources.d\ndriftfile /var/lib/chrony/chrony.drift\nrtcsync\nmakestep 1 3\n"
    /etc/chrony/conf.d/:
    /etc/chrony/sources.d/:
ntp: { version: ["1:4.2.8p15+dfsg-2~1.2.2+dfsg1-1+deb12u1", null, "1:4.2.8p15+dfsg-2~1.2.2+dfsg1-4build2"], needs: [ntpsec] }
ntpsec:
  version: [1.2.2+dfsg1-1+deb12u1, 1.2.3+dfsg1-8, 1.2.2+dfsg1-4build2]
  bin: ntpq
  sbin: ntpd
  users: [ntpsec /nonexistent]
  services: { ntpsec: { about: Network Time Service, alias: ntp ntpd, reload: true } }
  paths: { /etc/ntpsec/ntp.conf: "driftfile /var/lib/ntpsec/ntp.drift\npool 0.debian.pool.ntp.org iburst\n" }
systemd-timesyncd:
  version: [252.39-1~deb12u1, 257.8-1~deb13u2, 255.4-1ubuntu8.11]
  users: [systemd-timesync /]
  services: { systemd-timesyncd: { about: Network Time Synchronization } }
  paths: { /etc/systemd/timesyncd.conf: "[Time]\n#NTP=\n" }
fail2ban:
  version: [1.0.2-2, 1.1.0-8, 1.0.2-3ubuntu0.1]
  bin: fail2ban-client fail2ban-server
  services: { fail2ban: { about: Fail2Ban Service, reload: true, wants: [$auth_log, /etc/fail2ban/jail.local] } }
  paths:
    /etc/fail2ban/fail2ban.conf:
    /etc/fail2ban/jail.conf:
    /etc/fail2ban/jail.d/defaults-debian.conf: "[sshd]\nenabled = true\n"
    /etc/fail2ban/action.d/*:
    /etc/fail2ban/filter.d/*:
ufw:
  version: [0.36.2-1, 0.36.2-9, 0.36.2-6]
  needs: [iptables]
  sbin: ufw
  services: { ufw: { about: Uncomplicated firewall } }
  paths: { /etc/ufw/*: , /etc/ufw/ufw.conf: "ENABLED=no\nLOGLEVEL=low\n", /etc/default/ufw: "IPV6=yes\nDEFAULT_INPUT_POLICY=\"DROP\"\nDEFAULT_FORWARD_POLICY=\"DROP\"\n" }
firewalld:
  version: [1.3.3-1~deb12u1, 2.3.1-1, 2.1.1-1]
  bin: firewall-cmd
  services: { firewalld: { about: firewalld - dynamic firewall daemon, reload: true } }
  paths: { /etc/firewalld/* 0750: }
iptables: { version: [1.8.9-2, 1.8.11-2, 1.8.10-3ubuntu2], sbin: iptables ip6tables iptables-save iptables-restore }
nftables:
  version: [1.0.6-2+deb12u2, 1.1.3-1, 1.0.9-1build1]
  sbin: nft
  services: { nftables: { reload: true, idle: true } }
  paths: { /etc/nftables.conf 0755: "#!/usr/sbin/nft -f\n\nflush ruleset\n" }
rsyslog:
  version: [8.2302.0-1+deb12u1, 8.2504.0-1, 8.2312.0-3ubuntu9.1]
  sbin: rsyslogd
  services: { rsyslog: { about: System Logging Service, alias: syslog } }
  paths: { /etc/rsyslog.conf: , /etc/rsyslog.d/: , /var/log/syslog 0640 root adm: , /var/log/auth.log 0640 root adm: }
logrotate:
  version: [3.21.0-1, 3.22.0-1, 3.21.0-2build1]
  sbin: logrotate
  paths: { /etc/logrotate.conf: "weekly\nrotate 4\ncreate\n#compress\ninclude /etc/logrotate.d\n" }
postfix:
  version: [3.7.11-0+deb12u1, 3.10.4-1~deb13u1, 3.8.6-1build2]
  bin: mailq newaliases
  sbin: postfix postconf postmap sendmail
  users: [postfix /var/spool/postfix]
  groups: [postdrop]
  services: { postfix: { about: Postfix Mail Transport Agent, reload: true, ports: [25], banner: "220 localhost ESMTP Postfix\r\n" } }
  paths:
    /etc/postfix/main.cf: "alias_maps = hash:/etc/aliases\nrelayhost = \ninet_interfaces = all\ninet_protocols = all\n"
    /etc/postfix/master.cf:
    /etc/postfix/sasl/:
    /etc/aliases: "postmaster:    root\n"
unattended-upgrades:
  version: [2.9.1+nmu3, "2.12", 2.9.1+nmu4ubuntu1]
  needs: [lsb-release]
  bin: unattended-upgrade
  services: { unattended-upgrades: { about: Unattended Upgrades Shutdown } }
  paths:
    /etc/apt/apt.conf.d/20auto-upgrades: "APT::Periodic::Update-Package-Lists \"1\";\nAPT::Periodic::Unattended-Upgrade \"1\";\n"
    /etc/apt/apt.conf.d/50unattended-upgrades: "// Which packages are upgraded, and what happens then.\n//Unattended-Upgrade::Automatic-Reboot \"false\";\n"
at:
  version: [3.2.5-1+b1, 3.2.5-2.2, 3.2.5-2.1ubuntu3]
  bin: at atq atrm
  sbin: atd
  services: { atd: { about: Deferred execution scheduler } }
  paths: { /etc/at.deny 0640 root daemon: }
locales:
  version: [2.36-9+deb12u13, 2.41-12, 2.39-0ubuntu8.6]
  sbin: locale-gen update-locale
  paths:
    /etc/default/locale: ""
    /usr/lib/locale/:
    /etc/locale.gen: |
      # The locales to build. Run locale-gen after changing this file.
      # de_DE.UTF-8 UTF-8
      # en_AU.UTF-8 UTF-8
      # en_CA.UTF-8 UTF-8
      # en_GB.UTF-8 UTF-8
      # en_US.UTF-8 UTF-8
      # es_ES.UTF-8 UTF-8
      # fr_FR.UTF-8 UTF-8
      # it_IT.UTF-8 UTF-8
      # ja_JP.UTF-8 UTF-8
      # nl_NL.UTF-8 UTF-8
      # pl_PL.UTF-8 UTF-8
      # pt_BR.UTF-8 UTF-8
      # ru_RU.UTF-8 UTF-8
      # sv_SE.UTF-8 UTF-8
      # zh_CN.UTF-8 UTF-8

acl: { version: [2.3.1-3, 2.3.2-2+b1, 2.3.2-1build1.1], bin: getfacl setfacl }
apt-transport-https: { version: [2.6.1, 3.0.3, 2.8.3] }
build-essential: { version: ["12.9", "12.12", 12.10ubuntu1], needs: [gcc, make] }
curl: { version: [7.88.1-10+deb12u14, 8.14.1-2, 8.5.0-2ubuntu10.6], bin: curl }
gcc: { version: ["4:12.2.0-3", "4:14.2.0-1", "4:13.2.0-7ubuntu1"], bin: gcc cc }
git: { version: ["1:2.39.5-0+deb12u2", "1:2.47.3-0+deb13u1", "1:2.43.0-1ubuntu7.3"], bin: git }
gnupg: { version: [2.2.40-1.1+deb12u1, 2.4.7-21, 2.4.4-2ubuntu17.3], needs: [gpg] }
gnupg2: { version: [2.2.40-1.1+deb12u1, 2.4.7-21, 2.4.4-2ubuntu17.3], needs: [gnupg] }
gpg: { version: [2.2.40-1.1+deb12u1, 2.4.7-21, 2.4.4-2ubuntu17.3], bin: gpg }
hello: { version: [2.10-3, 2.10-5, 2.10-3build1], bin: hello }
htop: { version: [3.2.2-2, 3.4.1-5, 3.3.0-4build1], bin: htop }
jq: { version: [1.6-2.1+deb12u1, 1.7.1-6+deb13u1, 1.7.1-3ubuntu0.24.04.1], bin: jq }
kmod: { version: [30+20221128-1, 34.2-2, 31+20240202-2ubuntu7.1], sbin: modprobe lsmod, paths: { /etc/modules: "" } }
lsb-release: { version: [12.0-1, 12.1-1, 12.0-2], bin: lsb_release }
make: { version: [4.3-4.1, 4.4.1-2, 4.3-4.1build2], bin: make }
nano: { version: [7.2-1+deb12u1, 8.4-1, 7.2-2ubuntu0.1], bin: nano, paths: { /etc/nanorc: } }
nodejs: { version: [18.20.4+dfsg-1~deb12u1, 20.19.2+dfsg-1, 18.19.1+dfsg-6ubuntu5], bin: node nodejs, says: { "node -v, node --version": "vVERSION" } }
python3-debian: { version: [0.1.49, 1.0.1, 0.1.49ubuntu2] }
python3-mysqldb: { version: [1.4.6-2+b1, 1.4.6-2+b5, 1.4.6-2build3] }
python3-psycopg2: { version: [2.9.5-1+b1, 2.9.10-1+b1, 2.9.9-1build1] }
python3-pymysql: { version: [1.0.2-2+deb12u1, 1.1.1-2, 1.0.2-2ubuntu1.1] }
python3-setuptools: { version: [66.1.1-1+deb12u2, 78.1.1-0.1, 68.1.2-2ubuntu1.2] }
python3-pip: { version: [23.0.1+dfsg-1, 25.1.1+dfsg-1, 24.0+dfsg-1ubuntu1.3], bin: pip pip3 }
python3-venv: { version: [3.11.2-1+b1, 3.13.5-1, 3.12.3-0ubuntu2] }
rsync: { version: [3.2.7-1+deb12u2, 3.4.1+ds1-5, 3.2.7-1ubuntu1.2], bin: rsync, services: { rsync: { idle: true, ports: [873] } } }
software-properties-common: { version: [0.99.30-4.1~deb12u1, null, 0.99.49.3], needs: [gpg, lsb-release], bin: add-apt-repository }
tmux: { version: [3.3a-3, 3.5a-3, 3.4-1ubuntu0.1], bin: tmux }
tree: { version: [2.1.0-1, 2.2.1-1, 2.1.1-2ubuntu3], bin: tree }
unzip: { version: [6.0-28, 6.0-29, 6.0-28ubuntu4.1], bin: unzip zipinfo }
vim: { version: ["2:9.0.1378-2+deb12u2", "2:9.1.1230-2", "2:9.1.0016-1ubuntu7.9"], bin: vim vim.basic, paths: { /etc/vim/vimrc: } }
virtualenv: { version: [20.17.1+ds-1, 20.31.2+ds-1, 20.25.0+ds-2], bin: virtualenv }
wget: { version: [1.21.3-1+deb12u1, 1.25.0-2, 1.21.4-1ubuntu4.1], bin: wget }
zip: { version: [3.0-13, 3.0-15, 3.0-13ubuntu0.2], bin: zip }
