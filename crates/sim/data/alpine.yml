# The packages of Alpine 3.22, in the form of debian.yml. Installing starts no service here.

alpine-baselayout:
  version: 3.7.0-r0
  users: [bin /bin 1, daemon /sbin 2, mail /var/mail 8, nobody / 65534]
  groups: [adm 4, tty 5, disk 6, wheel 10, shadow 42, www-data 82, users 100, nogroup 65533, nobody 65534]
  paths:
    /etc/motd: "Welcome to Alpine!\n"
    /etc/modules: "af_packet\nipv6\n"
    /etc/sysctl.conf: "# Kernel parameters, set at boot.\n"
    /proc/1/comm 0444: "init\n"
    /usr/bin/apt-get: absent
    /usr/bin/dpkg-query: absent
    /usr/bin/dnf: absent
    /usr/bin/rpm: absent
    /usr/bin/systemctl: absent
busybox:
  version: 1.37.0-r19
  bin: crontab wget unzip ps pgrep free passwd
  sbin: adduser chpasswd modprobe lsmod sysctl ip reboot nologin
  services: { crond: , syslog: }
  paths: { /etc/crontabs/: , /etc/periodic/daily/: }
apk-tools:
  version: 2.14.9-r3
  sbin: apk
  paths: { /etc/apk/keys/*: , /etc/apk/repositories: "https://dl-cdn.alpinelinux.org/alpine/v3.22/main\nhttps://dl-cdn.alpinelinux.org/alpine/v3.22/community\n" }
openrc:
  version: 0.62.6-r0
  sbin: openrc service rc-service rc-update
  paths: { /etc/conf.d/: , /etc/init.d/: , /etc/runlevels/default/: }
openssh-server:
  version: 10.0_p1-r9
  bin: ssh-keygen
  sbin: sshd
  users: [sshd /dev/null 22]
  services: { sshd: { reload: true, ports: [22], banner: "SSH-2.0-OpenSSH\r\n", listen: [Port, /etc/ssh/sshd_config, /etc/ssh/sshd_config.d] } }
  paths:
    /etc/ssh/sshd_config.d/:
    /etc/ssh/sshd_config: "Include /etc/ssh/sshd_config.d/*.conf\n\n#Port 22\n#PermitRootLogin prohibit-password\n#PasswordAuthentication yes\nAllowTcpForwarding no\nX11Forwarding no\n"
sudo: { version: 1.9.17_p2-r0, sbin: visudo, paths: { /etc/sudoers.d/ 0750: , /etc/sudoers 0440: "root ALL=(ALL:ALL) ALL\n@includedir /etc/sudoers.d\n" }, says: { "sudo -V, sudo --version": "Sudo version VERSION" } }
python3: { version: 3.12.11-r0, bin: python3 python$python, paths: { /usr/lib/python$python/EXTERNALLY-MANAGED: } }
ca-certificates: { version: 20250911-r0, sbin: update-ca-certificates }

nginx:
  version: 1.28.0-r3
  says: { "nginx -v": "2>nginx version: nginx/VERSION" }
  sbin: nginx
  users: [nginx /var/lib/nginx]
  services: { nginx: { idle: true, reload: true, listen: [listen, /etc/nginx/nginx.conf, /etc/nginx/http.d] } }
  paths:
    /etc/nginx/nginx.conf: "user nginx;\nworker_processes auto;\n\nevents {\n\tworker_connections 1024;\n}\n\nhttp {\n\tinclude /etc/nginx/http.d/*.conf;\n}\n"
    /etc/nginx/http.d/default.conf: "server {\n\tlisten 80 default_server;\n\treturn 404;\n}\n"
    /etc/nginx/mime.types:
    /var/www/localhost/htdocs/:
    /var/log/nginx/ 0755 nginx:
apache2:
  version: 2.4.65-r0
  sbin: httpd
  users: [apache /var/www]
  services: { apache2: { idle: true, reload: true, listen: [Listen, /etc/apache2/httpd.conf] } }
  paths: { /etc/apache2/httpd.conf: "Listen 80\nDocumentRoot \"/var/www/localhost/htdocs\"\n", /etc/apache2/conf.d/*: , /var/www/localhost/htdocs/index.html: "<h1>It works!</h1>\n" }
redis:
  version: 8.0.4-r0
  bin: redis-server redis-cli
  users: [redis /var/lib/redis]
  services: { redis: { idle: true, ports: [6379], listen: [port, /etc/redis.conf] } }
  paths: { /etc/redis.conf: "bind 127.0.0.1 -::1\nport 6379\n" }
chrony:
  version: 4.6.1-r1
  bin: chronyc
  sbin: chronyd
  users: [chrony /var/log/chrony]
  services: { chronyd: { idle: true } }
  paths: { /etc/chrony/chrony.conf: "pool pool.ntp.org iburst\nrtcsync\n" }
docker: { version: 28.3.3-r3, needs: [iptables], bin: docker dockerd, groups: [docker], services: { docker: { idle: true } } }
shadow: { version: 4.17.3-r0, bin: gpasswd chage, sbin: useradd usermod userdel groupadd groupmod groupdel }

curl: { version: 8.14.1-r2, bin: curl }
git: { version: 2.49.1-r0, bin: git }
htop: { version: 3.4.1-r0, bin: htop }
iptables: { version: 1.8.11-r1, sbin: iptables ip6tables iptables-save }
jq: { version: 1.8.0-r0, bin: jq }
py3-pip: { version: 25.1.1-r0, bin: pip pip3 }
rsync: { version: 3.4.1-r0, bin: rsync }
tzdata: { version: 2025b-r0 }
vim: { version: 9.1.1566-r0, bin: vim }
