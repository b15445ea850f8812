# Builds a root file system once. Usage: image.sh base TARGET | image.sh dnf TARGET BASE
# Runs in its own mount namespace, so nothing that it mounts outlives it.
set -eu
export DEBIAN_FRONTEND=noninteractive LC_ALL=C PATH=/usr/sbin:/usr/bin:/sbin:/bin
root=$2.partial

bootstrap() {
    # shellcheck disable=SC2016 # apt expands it.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n '1{/^http:/p}')
    packages=openssh-server,sudo,python3,python3-apt,systemd,systemd-sysv,dbus,acl,procps,iproute2,ca-certificates,tini,busybox-static
    debootstrap --variant=minbase --include=$packages bookworm "$root" ${mirror:+"$mirror"}
}

configure() {
    apt-config dump Acquire::Check-Valid-Until Acquire::Check-Date >"$root/etc/apt/apt.conf.d/50dates"
    chroot "$root" sh -eu <<'END'
apt-get update
apt-get clean
for user in lab guarded app; do useradd --create-home --shell /bin/bash $user; done
useradd --create-home --shell /bin/sh busybox
printf 'guarded:guarded-secret\nroot:root-secret\n' | chpasswd
printf 'lab ALL=(ALL:ALL) NOPASSWD: ALL\nguarded ALL=(ALL:ALL) ALL\n' >/etc/sudoers.d/lab
chmod 440 /etc/sudoers.d/lab

rm -f /etc/ssh/ssh_host_*
: >/etc/machine-id
systemctl mask apt-daily.timer apt-daily-upgrade.timer e2scrub_reap.service getty.target console-getty.service
printf 'AuthorizedKeysFile /etc/ssh/lab_keys .ssh/authorized_keys\nMaxStartups 300\n' >/etc/ssh/sshd_config.d/lab.conf
printf 'Match User busybox\n    ChrootDirectory /srv/busybox\n' >>/etc/ssh/sshd_config

cd /srv && mkdir -p busybox && cd busybox
mkdir -p bin etc dev proc home/busybox
mkdir -m 1777 tmp
cp /bin/busybox bin/
chroot . /bin/busybox --install -s /bin
grep -E '^(root|busybox):' /etc/passwd >etc/passwd
grep -E '^(root|busybox):' /etc/group >etc/group
chown busybox: home/busybox
END
}

add_dnf() {
    cp -a "$1" "$root"
    chroot "$root" apt-get install -y --no-install-recommends dnf python3-dnf rpm createrepo-c
    chroot "$root" apt-get clean
    mkdir -p "$root/etc/yum.repos.d"
}

rm -rf "$root"
case $1 in
base) bootstrap; configure ;;
dnf) add_dnf "$3" ;;
esac
mv "$root" "$2"
