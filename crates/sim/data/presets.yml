# The operating systems that a simulated host can run: each a small server, up to date.
#
# catalogue    the file of its packages; column says which of their versions is this release's
# series       text that stands in for $NAME in the catalogue
# python       the version of its Python
# installed    packages from the catalogue; libraries are installed too, with no files or version
# unavailable  names from other systems, which its repositories lack
# paths        as in a catalogue

debian-12:
  catalogue: debian
  column: 0
  kernel: [6.1.0-40-amd64, "#1 SMP PREEMPT_DYNAMIC Debian 6.1.153-1 (2025-09-20)"]
  series: { python: "3.11", php: "8.2", postgresql: "15", home_mode: "0755", auth_log: /var/log/auth.log }
  python: 3.11.2
  installed: &debian [base-files, passwd, apt, dpkg, debconf, systemd, openssh-server, sudo, python3, python3-apt, ca-certificates, procps, iproute2, tzdata, cron]
  libraries: &debian-libraries >-
    adduser base-passwd bash bsdutils coreutils dash dbus debianutils diffutils e2fsprogs findutils gpgv grep gzip hostname
    init-system-helpers libc-bin libc6 libpam-modules libpam-runtime libpam0g login mawk mount ncurses-base openssh-sftp-server
    perl-base python3-minimal sed systemd-sysv tar ucf util-linux zlib1g
  unavailable: &not-debian [httpd, epel-release, cronie, postgresql-server, vim-enhanced, python, python-apt, python-pip, mysql-server]
  paths:
    /etc/debian_version: "12.12\n"
    /etc/apt/sources.list: "deb http://deb.debian.org/debian bookworm main\n"
    /usr/bin/apt-key: program
    /usr/lib/os-release: |
      PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"
      NAME="Debian GNU/Linux"
      VERSION_ID="12"
      VERSION="12 (bookworm)"
      VERSION_CODENAME=bookworm
      ID=debian

debian-13:
  catalogue: debian
  column: 1
  kernel: [6.12.48+deb13-amd64, "#1 SMP PREEMPT_DYNAMIC Debian 6.12.48-1 (2025-09-20)"]
  series: { python: "3.13", php: "8.4", postgresql: "17", home_mode: "0700", auth_log: /usr/bin/journalctl }
  python: 3.13.5
  installed: *debian
  libraries: *debian-libraries
  unavailable: *not-debian
  paths:
    /etc/debian_version: "13.1\n"
    /etc/apt/sources.list: "deb http://deb.debian.org/debian trixie main\n"
    /usr/bin/apt-key: absent
    /usr/lib/os-release: |
      PRETTY_NAME="Debian GNU/Linux 13 (trixie)"
      NAME="Debian GNU/Linux"
      VERSION_ID="13"
      VERSION="13 (trixie)"
      VERSION_CODENAME=trixie
      ID=debian

ubuntu-24.04:
  catalogue: debian
  column: 2
  kernel: [6.8.0-85-generic, "#85-Ubuntu SMP PREEMPT_DYNAMIC Thu Sep 18 15:26:59 UTC 2025"]
  series: { python: "3.12", php: "8.3", postgresql: "16", home_mode: "0750", auth_log: /usr/bin/journalctl }
  python: 3.12.3
  installed: [base-files, passwd, apt, dpkg, debconf, systemd, openssh-server, sudo, python3, python3-apt, ca-certificates, procps, iproute2, tzdata, cron,
    curl, wget, git, gnupg, iptables, kmod, locales, logrotate, lsb-release, nano, python3-debian, rsync, rsyslog, software-properties-common,
    systemd-timesyncd, ufw, unattended-upgrades, vim]
  libraries: *debian-libraries
  unavailable: [httpd, epel-release, cronie, postgresql-server, vim-enhanced, python, python-apt, python-pip]
  paths:
    /etc/debian_version: "trixie/sid\n"
    /etc/apt/sources.list: "# See /etc/apt/sources.list.d/ubuntu.sources\n"
    /etc/apt/sources.list.d/ubuntu.sources: |
      Types: deb
      URIs: http://archive.ubuntu.com/ubuntu/
      Suites: noble noble-updates noble-security
      Components: main restricted universe multiverse
    /sys/kernel/security/apparmor/*:
    /usr/bin/apt-key: program
    /etc/lsb-release: |
      DISTRIB_ID=Ubuntu
      DISTRIB_RELEASE=24.04
      DISTRIB_CODENAME=noble
      DISTRIB_DESCRIPTION="Ubuntu 24.04.3 LTS"
    /usr/lib/os-release: |
      PRETTY_NAME="Ubuntu 24.04.3 LTS"
      NAME="Ubuntu"
      VERSION_ID="24.04"
      VERSION="24.04.3 LTS (Noble Numbat)"
      VERSION_CODENAME=noble
      ID=ubuntu
      ID_LIKE=debian

rocky-9:
  catalogue: redhat
  column: 0
  kernel: [5.14.0-570.17.1.el9_6.x86_64, "#1 SMP PREEMPT_DYNAMIC Fri May 23 22:47:01 UTC 2025"]
  series: { python: "3.9" }
  python: 3.9.21
  installed: &redhat [setup, shadow-utils, dnf, rpm, systemd, openssh-server, sudo, python3, ca-certificates, procps-ng, iproute, tzdata, cronie, chrony, curl, kmod]
  libraries: &redhat-libraries >-
    bash coreutils dbus diffutils filesystem findutils gawk glibc gnupg2 grep gzip hostname openssh openssl-libs pam policycoreutils
    python3-libselinux sed selinux-policy selinux-policy-targeted tar util-linux vim-minimal which xz
  unavailable: &not-redhat [apache2, build-essential, apt-transport-https, software-properties-common, redis-server, docker.io, ntp, unattended-upgrades, python3-apt]
  paths:
    /etc/redhat-release: "Rocky Linux release 9.6 (Blue Onyx)\n"
    /etc/yum.repos.d/rocky.repo:
    /usr/lib/os-release: |
      NAME="Rocky Linux"
      VERSION="9.6 (Blue Onyx)"
      ID="rocky"
      ID_LIKE="rhel centos fedora"
      VERSION_ID="9.6"
      PRETTY_NAME="Rocky Linux 9.6 (Blue Onyx)"

fedora-43:
  catalogue: redhat
  column: 1
  kernel: [6.17.1-300.fc43.x86_64, "#1 SMP PREEMPT_DYNAMIC Mon Oct  6 15:37:21 UTC 2025"]
  series: { python: "3.14" }
  python: 3.14.0
  installed: [setup, shadow-utils, dnf, rpm, systemd, openssh-server, sudo, python3, ca-certificates, procps-ng, iproute, tzdata, chrony, curl, kmod]
  libraries: *redhat-libraries
  unavailable: *not-redhat
  paths:
    /etc/redhat-release: "Fedora release 43 (Forty Three)\n"
    /etc/yum.repos.d/fedora.repo:
    /usr/bin/dnf5: program
    /usr/lib/os-release: |
      NAME="Fedora Linux"
      VERSION="43 (Forty Three)"
      ID=fedora
      VERSION_ID=43
      VERSION_CODENAME=""
      PRETTY_NAME="Fedora Linux 43 (Forty Three)"

alpine-3.22:
  catalogue: alpine
  column: 0
  kernel: [6.12.51-0-virt, "#1-Alpine SMP PREEMPT_DYNAMIC 2025-10-07 15:12:03"]
  series: { python: "3.12" }
  python: 3.12.11
  installed: [alpine-baselayout, busybox, apk-tools, openrc, openssh-server, sudo, python3, ca-certificates]
  libraries: alpine-base alpine-conf alpine-keys musl musl-utils openssh openssh-keygen zlib
  unavailable: [httpd, build-essential, cron, redis-server, docker.io, python3-pip, systemd, epel-release]
  paths:
    /etc/alpine-release: "3.22.2\n"
    /usr/lib/os-release: |
      NAME="Alpine Linux"
      ID=alpine
      VERSION_ID=3.22.2
      PRETTY_NAME="Alpine Linux v3.22"
