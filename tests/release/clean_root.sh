#!/usr/bin/env bash
# usage (as root): clean_root.sh FOLDER [PACKAGE.deb]
#
# Shows a dependency that nothing declares, which a developer's machine would hide. It makes a minimal Debian 12 in
# FOLDER, without CUDA. In one copy of it an ordinary user runs the README's two commands on a clone of HEAD, installs
# the result and deletes the clone; in another, apt installs the package. It takes as long as a cold build.
# SUITE names another release, such as trixie, MIRROR a mirror, and CCACHE_FROM a compiler cache to start from.
set -euo pipefail
[[ -n ${IN_OWN_MOUNTS:-} ]] || IN_OWN_MOUNTS=1 exec unshare --mount bash "$0" "$@"

source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
folder=$(realpath -m "$1")
declare -r source folder package=${2:+$(realpath "$2")}

# Makes a fresh copy of the minimal system, and sets `root` to it.
enter() {
    root=$folder/$1
    rm -rf --one-file-system "$root"
    cp -a "$folder/base" "$root"
    mount --bind "$root" "$root"
    mount --rbind /dev "$root/dev"
    mount -t proc proc "$root/proc"
    cp /etc/hosts /etc/resolv.conf "$root/etc/"
    cp "$source/tests/release/installed.sh" "$root/opt/"
    as_root useradd --create-home newcomer
}

as_root() {
    chroot "$root" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"
}

as_user() {
    chroot --userspec=newcomer:newcomer "$root" env -i HOME=/home/newcomer PATH=/usr/local/bin:/usr/bin \
        ${KERNELCAST_WERROR:+"KERNELCAST_WERROR=$KERNELCAST_WERROR"} bash -ec "cd; $1"
}

if [[ ! -d $folder/base ]]; then
    debootstrap --variant=minbase "${SUITE:-bookworm}" "$folder/partial" ${MIRROR:+"$MIRROR"}
    mv "$folder/partial" "$folder/base"
fi

enter from-source
as_root apt-get update -qq
as_root apt-get install -y -qq --no-install-recommends sudo git
echo 'newcomer ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/newcomer"
git clone --quiet --bare --no-hardlinks "$source" "$root/home/newcomer/kernelcast.git"
mkdir "$root/home/newcomer/.cache"
[[ -z ${CCACHE_FROM:-} ]] || cp -a "$CCACHE_FROM" "$root/home/newcomer/.cache/ccache"
as_root chown -R newcomer: /home/newcomer
as_user 'git clone --quiet file:///home/newcomer/kernelcast.git'
as_user 'kernelcast/dev build; QT_QPA_PLATFORM=offscreen timeout 10 kernelcast/dev run || test $? = 124'
as_user 'kernelcast/dev test'
as_user 'kernelcast/dev package; cp kernelcast/build/release/*.deb /tmp/kernelcast.deb'
as_user 'sudo cmake --install kernelcast/build/release; sudo rm -rf kernelcast; bash /opt/installed.sh /usr/local'

built=$root/tmp/kernelcast.deb
enter from-package
cp "${package:-$built}" "$root/tmp/kernelcast.deb"
as_root apt-get update -qq
as_root apt-get install -y -qq --no-install-recommends /tmp/kernelcast.deb
as_user 'bash /opt/installed.sh /usr'
# A display is no dependency, so it is installed only now.
as_root apt-get install -y -qq --no-install-recommends xvfb xauth
as_user 'xvfb-run --auto-servernum timeout 10 kernelcast || test $? = 124'
echo "Both clean installations work."
