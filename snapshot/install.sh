#!/bin/bash
set -euo pipefail

usage() {
    cat <<'END'
Install decision-ra, the official OpenRA release and the run-match wrapper.

Usage: install.sh [--prefix DIR] [--no-system-packages] [OPTION of `decision-ra setup`]...

  --prefix DIR          Install under DIR/opt and DIR/usr/local. Needs no root, and skips the system packages.
  --no-system-packages  Do not install Xvfb, Mesa and ffmpeg with apt-get.

PYTHON names the interpreter, which must be 3.11 or newer (default: python3).
END
}

refuse() {
    echo "install.sh: $1" >&2
    exit 2
}

read_arguments() {
    while (($#)); do
        case $1 in
        -h | --help) usage && exit ;;
        --prefix) shift && set_prefix "${1:-}" ;;
        --prefix=*) set_prefix "${1#*=}" ;;
        --no-system-packages) system_packages=false ;;
        *) setup_options+=("$1") ;;
        esac
        shift
    done
}

set_prefix() {
    [[ -n $1 && $1 != -* ]] || refuse "--prefix needs a folder."
    prefix=$(realpath -m -- "$1")
    prefix=${prefix%/}
    [[ -z $prefix ]] || system_packages=false
}

check_machine() {
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
        refuse "$python is not Python 3.11 or newer. Set PYTHON to one that is."
    [[ -n $prefix || $EUID == 0 ]] || refuse "Only root can install into /opt. Give --prefix DIR."
    for path in "$prefix/opt/openra" "$prefix/opt/openra-content/ra/v2"; do
        [[ -L $path || ! -e $path ]] || refuse "$path belongs to another install. Move it away, or give --prefix DIR."
    done
}

install_system_packages() {
    apt-get update
    # The last four are for the agent that follows a runbook.
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends --no-upgrade \
        ca-certificates ffmpeg libgl1 libgl1-mesa-dri libglx-mesa0 xvfb \
        curl git jq procps
    apt-get clean
}

install_package() {
    [[ -x $venv/bin/pip ]] || "$python" -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --no-cache-dir --disable-pip-version-check "$snapshot/.."
    local site
    site=$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    install -D -m 644 -t "$site/arena" "$snapshot"/arena/*.py
    install -m 644 -t "$site" "$snapshot/always-openra.pth"
    install -D -t "$root/bin" "$snapshot/run-match"
}

install_openra() {
    "$venv/bin/decision-ra" setup "${setup_options[@]}"
    rm -rf "$root/home/downloads"
    mkdir -p "$root/home/$CONTENT"
}

link() {
    mkdir -p "$(dirname "$2")"
    ln -sfnT "$1" "$2"
}

publish() {
    chmod -R a+rX "$root"
    link "$root/home/openra" "$prefix/opt/openra"
    link "$root/home/$CONTENT" "$prefix/opt/openra-content/ra/v2"
    link "$root/bin/run-match" "$prefix/usr/local/bin/run-match"
    link "$venv/bin/decision-ra" "$prefix/usr/local/bin/decision-ra"
}

CONTENT=openra/Content/ra/v2
snapshot=$(dirname "$(readlink -f "$0")")
python=${PYTHON:-python3}
prefix=""
system_packages=true
setup_options=()

read_arguments "$@"
root=$prefix/opt/decision-ra
venv=$root/.venv

umask 022
check_machine
if $system_packages; then
    install_system_packages
fi
install_package
install_openra
publish
echo "Installed $prefix/usr/local/bin/run-match"
