#!/bin/sh
# three_hosts.sh COMMAND...: run COMMAND on the first of the hosts alpha, beta and gamma.
#
# Start it in a folder with job/ and disk/alpha, disk/beta and disk/gamma, as the first process of new namespaces for
# processes, mounts, host name and network. All that it makes goes with them. Each host sees its own disk as job/.
# As `three_hosts.sh [OPTIONS] HOST WORDS...` with THREE_HOSTS set, it stands in for rsh.
set -eu

on() {
    pid=$(cat "$THREE_HOSTS/$1.pid")
    shift
    nsenter --target "$pid" --net --mount --uts "$@"
}

if [ -n "${THREE_HOSTS-}" ]; then
    while [ "${1#-}" != "$1" ]; do shift; done
    host=$1
    shift
    on "$host" sh -c "$*"
    exit
fi

export THREE_HOSTS="$PWD"
printf '%s\n' '127.0.0.1 localhost' '10.0.0.1 alpha' '10.0.0.2 beta' '10.0.0.3 gamma' >hosts
mount --bind hosts /etc/hosts
ip link add switch up type bridge
mkfifo ready
number=0
for host in alpha beta gamma; do
    number=$((number + 1))
    unshare --net --mount --uts sh -c 'echo >ready; exec sleep 1000' >/dev/null 2>&1 &
    echo $! >"$host.pid"
    read -r _ <ready
    ip link add "$host" type veth peer name eth0 netns $!
    ip link set "$host" master switch up
    # shellcheck disable=SC2016
    on "$host" sh -ec 'hostname "$1"; mount -t sysfs sysfs /sys; mount --bind "$3/disk/$1" "$3/job"
        ip address add "$2/24" dev eth0; ip link set eth0 up; ip link set lo up' - "$host" "10.0.0.$number" "$PWD"
done
rm ready
for host in alpha beta gamma; do
    until on "$host" grep -qx up /sys/class/net/eth0/operstate; do sleep 0.05; done
done
on alpha env -C "$PWD/job" "$@"
