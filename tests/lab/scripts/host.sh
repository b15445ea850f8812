# Keeps one host up, through reboots, until standard input closes.
# Runs in new network and mount namespaces, in the host's folder. Reads NAME, IMAGE and SYSTEMD.
set -eu
mkdir disk
mount -t tmpfs -o size=75% tmpfs disk
mkdir disk/upper disk/work disk/root
mount -t overlay overlay -o "lowerdir=$IMAGE,upperdir=disk/upper,workdir=disk/work" disk/root

# The veth pair leads nowhere: it gives the host an address and a default route to report.
ip -batch - <<END
link set lo up
link add eth0 type veth peer name peer0
address add 192.0.2.10/24 dev eth0
link set peer0 up
link set eth0 up
route add default via 192.0.2.1
END

root=disk/root
echo "$NAME" >$root/etc/hostname
printf '127.0.0.1 localhost\n127.0.1.1 %s\n::1 localhost\n' "$NAME" >$root/etc/hosts
: >$root/etc/resolv.conf
echo 'Acquire::http::Proxy "http://127.0.0.1:3142";' >$root/etc/apt/apt.conf.d/50proxy
cp ../key.pub $root/etc/ssh/lab_keys
chmod 644 $root/etc/ssh/lab_keys
cp ../host_key $root/etc/ssh/ssh_host_ed25519_key

export CGROUP=
if [ -n "$SYSTEMD" ]; then
    CGROUP=$(mktemp -d "$(findmnt -fn -t cgroup2 -o TARGET)/understudy-lab.XXXXXX")
    chmod 755 "$CGROUP"
else
    # Ansible reads this link as a sign of systemd.
    rm $root/sbin/init
fi
echo ready

# When this shell, the first process of its namespace, ends, the kernel ends all the others.
unshare --pid --kill-child sh -c '
    while :; do sh ../boot.sh enter; sleep 0.2; done </dev/null >&2 &
    read -r _' || true
[ -z "$CGROUP" ] || find "$CGROUP" -depth -type d -delete
