# One boot of a host: enters its namespaces, mounts what a system expects, and becomes its init.
set -eu
if [ "$1" = enter ]; then
    if [ -n "$CGROUP" ]; then
        find "$CGROUP" -mindepth 1 -depth -type d -delete
        echo 0 >"$(mktemp -d "$CGROUP/boot.XXXXXX" | tee cgroup)/cgroup.procs"
        chmod 755 "$(cat cgroup)"
    fi
    exec unshare --mount --pid --uts --ipc --cgroup --kill-child sh "$0" init
fi

read -r pid _ </proc/self/stat
echo "$pid" >pid
cd disk/root
hostname "$(cat etc/hostname)"

mount -t proc proc proc
mount -t sysfs -o ro sysfs sys
mount -t tmpfs -o mode=755 tmpfs run
mount -t tmpfs -o mode=755 tmpfs dev
mkdir run/sshd dev/pts dev/shm
mkdir -m 1777 run/lock
mount -t tmpfs tmpfs dev/shm
mount -t devpts -o newinstance,ptmxmode=666,gid=5,mode=620 devpts dev/pts
cp -a /dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty dev/
ln -s pts/ptmx /proc/self/fd dev/
ln -s fd/0 dev/stdin
ln -s fd/1 dev/stdout
ln -s fd/2 dev/stderr

# Most sysctls belong to the machine; only net.* are the host's own.
mount --bind proc/sys proc/sys
mount --bind proc/sys/net proc/sys/net
mount -o remount,bind,ro proc/sys
cat /proc/sys/kernel/random/uuid >run/boot_id
mount --bind run/boot_id proc/sys/kernel/random/boot_id
mount --rbind dev srv/busybox/dev
mount --rbind proc srv/busybox/proc

if [ -n "$CGROUP" ]; then
    mount -t cgroup2 cgroup2 sys/fs/cgroup
    set -- /lib/systemd/systemd
else
    set -- tini -- sh -c '/usr/sbin/sshd && exec sleep infinity'
fi
pivot_root . mnt
umount -l /mnt
exec env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin container=lab \
    setpriv --bounding-set -sys_module,-sys_time,-sys_rawio,-mknod "$@" </dev/null
