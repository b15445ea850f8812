# What every preset starts from: a virtual machine with two processors and 2 GiB. A path is
#
#   PATH [MODE [OWNER [GROUP]]]: CONTENT
#
# PATH/ is a folder, and PATH/* one that may hold more than is listed. CONTENT is the text,
# `-> TARGET`, `program`, `absent`, or nothing for a file whose content is unknown.
# For a folder, it names files of unknown content inside it.

/lib: -> usr/lib
/etc/os-release: -> ../usr/lib/os-release
/etc/localtime: -> /usr/share/zoneinfo/Etc/UTC
/etc/fstab: "/dev/vda1 / ext4 defaults 0 1\n"
/etc/resolv.conf: "nameserver 10.0.0.1\n"
/etc/shells: "/bin/sh\n/bin/bash\n"
/etc/issue:
/etc/profile:
/etc/nsswitch.conf:
/etc/profile.d/:
/etc/skel/:
/etc/sysctl.d/:
/etc/modprobe.d/:
/etc/modules-load.d/:
/etc/logrotate.d/:
/etc/ssl/certs/*:
/boot/*:
/media/:
/mnt/:
/run/lock/ 1777:
/usr/lib/*:
/usr/share/*:
/usr/share/zoneinfo/*: >-
  UTC Etc/UTC Etc/GMT Africa/Cairo Africa/Johannesburg Africa/Lagos Africa/Nairobi America/Chicago America/Denver America/Los_Angeles
  America/Mexico_City America/New_York America/Phoenix America/Sao_Paulo America/Toronto America/Vancouver Asia/Dubai Asia/Hong_Kong
  Asia/Jakarta Asia/Kolkata Asia/Seoul Asia/Shanghai Asia/Singapore Asia/Tokyo Australia/Melbourne Australia/Sydney Europe/Amsterdam
  Europe/Berlin Europe/Brussels Europe/Dublin Europe/Helsinki Europe/Istanbul Europe/Lisbon Europe/London Europe/Madrid Europe/Moscow
  Europe/Oslo Europe/Paris Europe/Prague Europe/Rome Europe/Stockholm Europe/Vienna Europe/Warsaw Europe/Zurich Pacific/Auckland
/usr/src/:
/usr/local/etc/:
/usr/local/lib/:
/usr/local/sbin/:
/usr/local/share/:
/usr/local/src/:
/var/cache/:
/var/lib/:
/var/spool/:
/var/mail/:
/var/run: -> /run
/dev/*:
/proc/*:
/proc/net/*:
/sys/*:
/sys/class/*:
/sys/fs/*:
/proc/1/comm 0444: "systemd\n"
/proc/cmdline 0444: "root=/dev/vda1 ro console=ttyS0\n"
/proc/loadavg 0444: "0.00 0.00 0.00 1/96 512\n"
/proc/modules 0444: ""
/proc/net/tcp 0444: ""
/proc/sys/kernel/random/boot_id 0444: "00000000-0000-4000-8000-000000000000\n"
/proc/uptime 0444: "3600.00 7100.00\n"
/proc/mounts 0444: "/dev/vda1 / ext4 rw,relatime 0 0\n"
/proc/meminfo 0444: |
  MemTotal:        2097152 kB
  MemFree:         1572864 kB
  MemAvailable:    1835008 kB
  Buffers:           32768 kB
  Cached:           229376 kB
  SwapCached:            0 kB
  SwapTotal:             0 kB
  SwapFree:              0 kB
/proc/cpuinfo 0444: "processor\t: 0\nvendor_id\t: GenuineIntel\nmodel name\t: Simulated CPU\nphysical id\t: 0\nsiblings\t: 2\ncore id\t\t: 0\ncpu cores\t: 2\n\n\
  processor\t: 1\nvendor_id\t: GenuineIntel\nmodel name\t: Simulated CPU\nphysical id\t: 0\nsiblings\t: 2\ncore id\t\t: 1\ncpu cores\t: 2\n"
/sys/class/dmi/id/sys_vendor 0444: "QEMU\n"
/sys/class/dmi/id/product_name 0444: "Standard PC\n"
/usr/bin/getent: program
/usr/bin/hostname: program
/usr/bin/locale: program
/usr/bin/nproc: program
/usr/bin/uname: program
/usr/bin/dd: program
/usr/bin/df: program
/usr/bin/du: program
/usr/bin/gunzip: program
/usr/bin/gzip: program
/usr/bin/nice: program
/usr/bin/nohup: program
/usr/bin/stty: program
/usr/bin/sync: program
/usr/bin/zcat: program
