# The packages of Rocky Linux 9 and Fedora 43, in the form of debian.yml.
#
# Installing starts no service here; those that are not idle are enabled. `provides` gives other
# names that a package answers to, and `from` the package that adds its repository.

setup:
  version: [2.13.7-10.el9, 2.15.0-26.fc43]
  users: [bin /bin 1, daemon /sbin 2, adm /var/adm 3, mail /var/spool/mail 8, nobody / 65534]
  groups: [tty 5, disk 6, wheel 10, cdrom 11, dialout 18, utmp 22, video 39, audio 63, users 100, nobody 65534]
  paths:
    /etc/motd: ""
    /etc/environment: ""
    /etc/bashrc:
    /etc/system-release: -> redhat-release
    /etc/default/:
    /etc/sysconfig/:
    /etc/pam.d/*:
    /etc/pki/*:
    /etc/security/limits.conf: "# <domain> <type> <item> <value>\n"
    /etc/security/limits.d/:
    /etc/selinux/config: "SELINUX=enforcing\nSELINUXTYPE=targeted\n"
    /etc/skel/.bashrc: "# Read by bash for interactive shells.\n"
    /etc/skel/.bash_profile: "# Read by login shells.\n"
    /etc/skel/.bash_logout: "# Read when a login shell ends.\n"
    /root/.bashrc: "# Read by bash for interactive shells.\n"
    /sys/fs/selinux/enforce: "1"
    /usr/bin/sh: -> bash
    /usr/sbin/nologin: program
    /usr/sbin/getenforce: program
    /usr/sbin/update-alternatives: program
    /usr/sbin/alternatives: program
    /etc/alternatives/:
    /usr/bin/apt: absent
    /usr/bin/apt-get: absent
    /usr/bin/dpkg: absent
    /usr/bin/dpkg-query: absent
    /usr/sbin/apk: absent
shadow-utils:
  version: ["2:4.9-12.el9", "2:4.18.0-3.fc43"]
  bin: gpasswd passwd chage
  sbin: useradd usermod userdel groupadd groupmod groupdel chpasswd
  paths:
    /etc/default/useradd: "SHELL=/bin/bash\n"
    /etc/login.defs: "UMASK\t\t022\nHOME_MODE\t0700\nPASS_MAX_DAYS\t99999\nPASS_MIN_DAYS\t0\nPASS_WARN_AGE\t7\nUID_MIN\t\t1000\nUID_MAX\t\t60000\nCREATE_HOME\tyes\n"
dnf:
  version: [4.14.0-25.el9, 5.2.17.0-2.fc43]
  provides: [yum]
  bin: dnf yum
  paths: { /etc/dnf/dnf.conf: "[main]\ngpgcheck=1\ninstallonly_limit=3\nclean_requirements_on_remove=True\n", /etc/yum.repos.d/: }
rpm: { version: [4.16.1.3-37.el9, 6.0.0-1.fc43], bin: rpm }
systemd:
  version: [252-51.el9, 258-1.fc43]
  bin: systemctl hostnamectl timedatectl journalctl
  sbin: service shutdown reboot
  groups: [systemd-journal 190]
  services: { systemd-journald: { static: true }, systemd-logind: { static: true }, dbus: { static: true } }
  paths:
    /run/systemd/system/:
    /etc/systemd/system/multi-user.target.wants/:
    /etc/tmpfiles.d/:
    /etc/sysctl.conf: "# Kernel parameters, set at boot.\n"
    /usr/lib/systemd/system/:
openssh-server:
  version: [8.7p1-45.el9, 10.0p1-5.fc43]
  needs: [openssh-clients]
  sbin: sshd
  users: [sshd /usr/share/empty.sshd 74]
  services:
    sshd: { about: OpenSSH server daemon, reload: true, ports: [22], banner: "SSH-2.0-OpenSSH\r\n", listen: [Port, /etc/ssh/sshd_config, /etc/ssh/sshd_config.d] }
  paths:
    /etc/ssh/sshd_config.d/ 0700:
    /etc/ssh/sshd_config 0600: |
      # Settings that are commented out show their defaults.
      Include /etc/ssh/sshd_config.d/*.conf

      #Port 22
      #PermitRootLogin prohibit-password
      #MaxAuthTries 6
      #PubkeyAuthentication yes
      AuthorizedKeysFile	.ssh/authorized_keys
      #PasswordAuthentication yes
      #PermitEmptyPasswords no
      #X11Forwarding no
      #UseDNS no
      Subsystem	sftp	/usr/libexec/openssh/sftp-server
openssh-clients: { version: [8.7p1-45.el9, 10.0p1-5.fc43], bin: ssh scp ssh-keygen ssh-keyscan, paths: { /etc/ssh/ssh_config: } }
sudo:
  version: [1.9.5p2-10.el9, 1.9.17-5.p1.fc43]
  says: { "sudo -V, sudo --version": "Sudo version VERSION" }
  sbin: visudo
  paths:
    /etc/sudoers.d/ 0750:
    /etc/sudoers 0440: "Defaults    env_reset\nroot\tALL=(ALL) \tALL\n%wheel\tALL=(ALL)\tALL\n#includedir /etc/sudoers.d\n"
python3: { version: [3.9.21-2.el9, 3.14.0-1.fc43], bin: python3 python$python }
ca-certificates: { version: [2024.2.69_v8.0.303-91.4.el9, 2025.2.80_v9.0.304-1.1.fc43], needs: [openssl], bin: update-ca-trust }
openssl: { version: ["1:3.2.2-6.el9", "1:3.5.1-3.fc43"], bin: openssl }
procps-ng: { version: [3.3.17-14.el9, 4.0.4-7.fc43], provides: [procps], bin: ps pgrep pkill free uptime, sbin: sysctl }
iproute: { version: [6.11.0-1.el9, 6.14.0-2.fc43], sbin: ip ss }
tzdata: { version: [2025b-1.el9, 2025b-3.fc43] }
cronie:
  version: [1.5.7-13.el9, 1.7.2-15.fc43]
  bin: crontab
  sbin: crond
  services: { crond: { about: Command Scheduler, reload: true } }
  paths: { /etc/crontab: "SHELL=/bin/bash\nMAILTO=root\n", /etc/cron.d/: , /etc/cron.hourly/: , /etc/cron.daily/: , /etc/cron.weekly/: , /var/spool/cron/ 0700: }
chrony:
  version: [4.6.1-1.el9, 4.8-1.fc43]
  bin: chronyc
  sbin: chronyd
  users: [chrony /var/lib/chrony]
  services: { chronyd: { about: NTP client/server } }
  paths: { /etc/chrony.conf: "pool 2.pool.ntp.org iburst\ndriftfile /var/lib/chrony/drift\nmakestep 1.0 3\nrtcsync\n" }

nginx:
  version: ["2:1.20.1-22.el9", "2:1.28.0-3.fc43"]
  says: { "nginx -v": "2>nginx version: nginx/VERSION" }
  sbin: nginx
  users: [nginx /var/lib/nginx]
  services:
    nginx: { about: The nginx HTTP and reverse proxy server, idle: true, reload: true, listen: [listen, /etc/nginx/nginx.conf, /etc/nginx/conf.d] }
  paths:
    /etc/nginx/conf.d/:
    /etc/nginx/default.d/:
    /etc/nginx/mime.types:
    /etc/nginx/fastcgi_params:
    /usr/share/nginx/html/:
    /usr/share/nginx/html/index.html: "<h1>HTTP server test page</h1>\n"
    /var/log/nginx/ 0711:
    /etc/nginx/nginx.conf: |
      user nginx;
      worker_processes auto;
      error_log /var/log/nginx/error.log;
      pid /run/nginx.pid;

      events {
          worker_connections 1024;
      }

      http {
          include /etc/nginx/mime.types;
          include /etc/nginx/conf.d/*.conf;

          server {
              listen       80;
              server_name  _;
              root         /usr/share/nginx/html;
          }
      }
httpd:
  version: [2.4.62-4.el9, 2.4.65-1.fc43]
  says: { "httpd -v, apachectl -v": "Server version: Apache/VERSION" }
  needs: [httpd-tools]
  sbin: httpd apachectl
  users: [apache /usr/share/httpd 48]
  services:
    httpd: { about: The Apache HTTP Server, idle: true, reload: true, listen: [Listen, /etc/httpd/conf/httpd.conf, /etc/httpd/conf.d] }
  paths:
    /etc/httpd/conf/httpd.conf: "ServerRoot \"/etc/httpd\"\nListen 80\nInclude conf.modules.d/*.conf\nUser apache\nGroup apache\nServerAdmin root@localhost\nDocumentRoot \"/var/www/html\"\nIncludeOptional conf.d/*.conf\n"
    /etc/httpd/conf.d/welcome.conf:
    /etc/httpd/conf.modules.d/*:
    /var/www/html/:
    /var/www/cgi-bin/:
    /var/log/httpd/ 0700:
httpd-tools: { version: [2.4.62-4.el9, 2.4.65-1.fc43], bin: ab htpasswd }
mod_ssl: { version: ["1:2.4.62-4.el9", "1:2.4.65-1.fc43"], needs: [httpd], paths: { /etc/httpd/conf.d/ssl.conf: "Listen 443 https\n" } }
haproxy:
  version: [2.4.22-4.el9, 3.0.11-2.fc43]
  sbin: haproxy
  users: [haproxy /var/lib/haproxy]
  services: { haproxy: { about: HAProxy Load Balancer, idle: true, reload: true, listen: [bind, /etc/haproxy/haproxy.cfg, /etc/haproxy/conf.d] } }
  paths: { /etc/haproxy/haproxy.cfg: "global\n    user haproxy\n    daemon\n\nfrontend main\n    bind *:5000\n", /etc/haproxy/conf.d/: }
postgresql: { version: [13.22-1.el9, 18.0-1.fc43], bin: psql pg_dump pg_isready createdb createuser, says: { "psql -V, psql --version": "psql (PostgreSQL) VERSION" } }
postgresql-server:
  version: [13.22-1.el9, 18.0-1.fc43]
  needs: [postgresql]
  bin: postgres initdb pg_ctl postgresql-setup
  users: [postgres /var/lib/pgsql 26 /bin/bash]
  services:
    postgresql: { about: PostgreSQL database server, idle: true, reload: true, ports: [5432], listen: [port, /var/lib/pgsql/data/postgresql.conf] }
  paths: { /var/lib/pgsql/ 0700 postgres: , /var/lib/pgsql/data/ 0700 postgres: }
mariadb: { version: ["3:10.5.27-1.el9", "3:10.11.13-6.fc43"], bin: mariadb mysql mysqladmin mysqldump, paths: { /etc/my.cnf: "[client-server]\n!includedir /etc/my.cnf.d\n", /etc/my.cnf.d/: }, says: { "mysql --version, mariadb --version": "mysql  Ver 15.1 Distrib VERSION-MariaDB, for Linux (x86_64)" } }
mariadb-server:
  version: ["3:10.5.27-1.el9", "3:10.11.13-6.fc43"]
  needs: [mariadb]
  users: [mysql /var/lib/mysql 27]
  services: { mariadb: { about: MariaDB database server, idle: true, ports: [3306], listen: [port, /etc/my.cnf, /etc/my.cnf.d] } }
  paths: { /etc/my.cnf.d/mariadb-server.cnf: "[mysqld]\ndatadir=/var/lib/mysql\n#bind-address=0.0.0.0\n", /var/lib/mysql/* 0755 mysql: , /var/log/mariadb/ 0750 mysql: }
redis:
  version: [6.2.19-1.el9, 8.1.4-1.fc43]
  bin: redis-server redis-cli
  users: [redis /var/lib/redis]
  services: { redis: { about: Redis persistent key-value database, idle: true, ports: [6379], listen: [port, /etc/redis/redis.conf] } }
  paths: { /etc/redis/ 0750 redis root: , /etc/redis/redis.conf 0640 redis root: "bind 127.0.0.1 -::1\nport 6379\ndir /var/lib/redis\n", /var/lib/redis/ 0750 redis: }
memcached:
  version: [1.6.9-7.el9, 1.6.39-1.fc43]
  bin: memcached
  users: [memcached /]
  services: { memcached: { about: memcached daemon, idle: true, ports: [11211], listen: [PORT, /etc/sysconfig/memcached] } }
  paths: { /etc/sysconfig/memcached: "PORT=\"11211\"\nUSER=\"memcached\"\nCACHESIZE=\"64\"\n" }
php: { version: [8.0.30-3.el9, 8.4.13-1.fc43], needs: [php-cli, php-fpm] }
php-cli: { version: [8.0.30-3.el9, 8.4.13-1.fc43], bin: php, paths: { /etc/php.ini: "[PHP]\nmemory_limit = 128M\nupload_max_filesize = 2M\n", /etc/php.d/*: }, says: { "php -v, php --version": "PHP VERSION (cli)" } }
php-fpm:
  version: [8.0.30-3.el9, 8.4.13-1.fc43]
  sbin: php-fpm
  users: [apache /usr/share/httpd 48]
  services: { php-fpm: { about: The PHP FastCGI Process Manager, idle: true, reload: true, listen: [listen, /etc/php-fpm.d] } }
  paths: { /etc/php-fpm.conf: , /etc/php-fpm.d/www.conf: "[www]\nuser = apache\ngroup = apache\nlisten = /run/php-fpm/www.sock\n" }
podman: { version: ["5:5.4.0-13.el9", "5:5.6.2-1.fc43"], bin: podman, paths: { /etc/containers/*: } }
firewalld:
  version: [1.3.4-9.el9, 2.3.1-5.fc43]
  bin: firewall-cmd
  services: { firewalld: { about: firewalld - dynamic firewall daemon, reload: true } }
  paths: { /etc/firewalld/* 0750: }
iptables-nft: { version: [1.8.10-11.el9, 1.8.11-11.fc43], provides: [iptables], sbin: iptables ip6tables iptables-save iptables-restore }
fail2ban:
  version: [1.1.0-6.el9, 1.1.0-10.fc43]
  from: epel-release
  bin: fail2ban-client fail2ban-server
  services: { fail2ban: { about: Fail2Ban Service, idle: true, reload: true } }
  paths: { /etc/fail2ban/jail.conf: , /etc/fail2ban/jail.d/: , /etc/fail2ban/filter.d/*: }
rsyslog:
  version: [8.2412.0-1.el9, 8.2508.0-1.fc43]
  sbin: rsyslogd
  services: { rsyslog: { about: System Logging Service, reload: true } }
  paths: { /etc/rsyslog.conf: , /etc/rsyslog.d/: }
logrotate: { version: [3.18.0-9.el9, 3.22.0-4.fc43], sbin: logrotate, paths: { /etc/logrotate.conf: "weekly\nrotate 4\ncreate\ndateext\ninclude /etc/logrotate.d\n" } }
postfix:
  version: ["2:3.5.25-1.el9", "2:3.10.3-3.fc43"]
  sbin: postfix postconf postmap sendmail
  users: [postfix /var/spool/postfix 89]
  groups: [postdrop 90]
  services: { postfix: { about: Postfix Mail Transport Agent, idle: true, reload: true, ports: [25], banner: "220 localhost ESMTP Postfix\r\n" } }
  paths: { /etc/postfix/main.cf: "inet_interfaces = localhost\ninet_protocols = all\n", /etc/postfix/master.cf: }
epel-release: { version: [9-10.el9, null], paths: { /etc/yum.repos.d/epel.repo: } }

acl: { version: [2.3.1-4.el9, 2.3.2-4.fc43], bin: getfacl setfacl }
curl: { version: [7.76.1-31.el9, 8.15.0-2.fc43], bin: curl }
gcc: { version: [11.5.0-5.el9, 15.2.1-2.fc43], needs: [make], bin: gcc cc }
git: { version: [2.47.3-1.el9, 2.51.0-2.fc43], bin: git }
htop: { version: [3.3.0-1.el9, 3.4.1-2.fc43], from: epel-release, bin: htop }
jq: { version: [1.6-17.el9, 1.8.1-1.fc43], bin: jq }
kmod: { version: [28-10.el9, 34.2-2.fc43], sbin: modprobe lsmod }
make: { version: ["1:4.3-8.el9", "1:4.4.1-11.fc43"], bin: make }
nano: { version: [5.6.1-7.el9, 8.5-2.fc43], bin: nano }
nodejs: { version: ["1:16.20.2-8.el9", "1:22.19.0-2.fc43"], bin: node, says: { "node -v, node --version": "vVERSION" } }
python3-pip: { version: [21.3.1-1.el9, 25.1.1-18.fc43], bin: pip pip3 }
rsync: { version: [3.2.5-3.el9, 3.4.1-4.fc43], bin: rsync }
tmux: { version: [3.2a-5.el9, 3.5a-5.fc43], bin: tmux }
tree: { version: [1.8.0-10.el9, 2.2.1-2.fc43], bin: tree }
unzip: { version: [6.0-58.el9, 6.0-67.fc43], bin: unzip zipinfo }
vim-enhanced: { version: ["2:8.2.2637-22.el9", "2:9.1.1818-1.fc43"], provides: [vim], bin: vim, paths: { /etc/vimrc: } }
wget: { version: [1.21.1-8.el9, 2.2.0-6.fc43], bin: wget }
zip: { version: [3.0-35.el9, 3.0-44.fc43], needs: [unzip], bin: zip }
