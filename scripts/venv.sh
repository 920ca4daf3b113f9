# shellcheck shell=sh
# Sourced by the scripts beside it. `prepare_venv ROOT [EXTRAS]` makes ROOT/.venv if needed and installs the project.

is_python_311() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1
}

find_python() {
    if [ -n "${PYTHON:-}" ]; then
        is_python_311 "$PYTHON" && echo "$PYTHON" && return
        echo "Error: PYTHON is $PYTHON, which is not Python 3.11 or newer. Unset it, or point it at one." >&2
        return 1
    fi
    for candidate in python3 python3.13 python3.12 python3.11 python3.14 python3.15 python \
        "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/3.*/bin/python; do
        is_python_311 "$candidate" && echo "$candidate" && return
    done
    echo "Error: decision-ra needs Python 3.11 or newer, and none was found. Install one (Debian or Ubuntu:" \
        "sudo apt-get install python3 python3-venv; macOS: brew install python), or set PYTHON to its path." >&2
    return 1
}

# Debian ships Python without ensurepip. The venv is then made bare, and filled by the system's pip or by uv.
install_into_venv() {
    # Python compiles what it needs on first use, which is quicker, unless it is told not to.
    compile=--no-compile
    [ -n "${PYTHONDONTWRITEBYTECODE:-}" ] && compile=--compile
    if "$venv_python" -m pip --version >/dev/null 2>&1 || "$venv_python" -m ensurepip >/dev/null 2>&1; then
        "$venv_python" -m pip install --quiet --disable-pip-version-check "$compile" "$@"
    elif "$base_python" -m pip --help 2>/dev/null | grep -q -e '--python'; then
        "$base_python" -m pip --python "$venv_python" install --quiet --disable-pip-version-check "$compile" "$@"
    elif command -v uv >/dev/null 2>&1; then
        uv pip install --quiet --python "$venv_python" "$@"
    else
        package=$("$base_python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
        echo "Error: $base_python has no pip, and cannot install one. Run: sudo apt-get install $package" >&2
        return 1
    fi
}

prepare_venv() {
    venv=$1/.venv
    venv_python=$venv/bin/python
    [ -d "$venv/Scripts" ] && venv_python=$venv/Scripts/python
    # The folder is part of the stamp because an editable install does not survive a move.
    wanted="$(cksum <"$1/pyproject.toml") $1"
    stamp=$venv/installed-${2:-base}
    if [ -x "$venv_python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
        return
    fi
    base_python=$(find_python) || exit 2
    echo "Installing decision-ra into $venv. This happens once." >&2
    if ! is_python_311 "$venv_python"; then
        "$base_python" -m venv --clear --without-pip "$venv" || {
            echo "Error: could not create $venv. Check that $1 is writable, or run: sudo apt-get install python3-venv" >&2
            exit 2
        }
        [ -d "$venv/Scripts" ] && venv_python=$venv/Scripts/python
    fi
    install_into_venv --editable "$1${2:+[$2]}" >&2 || {
        echo "Error: the install did not finish. Fix the problem above, and run this again." >&2
        exit 2
    }
    "$venv_python" -m compileall -q "$1/decision_ra" >&2 || true
    echo "$wanted" >"$stamp"
    echo "$wanted" >"$venv/installed-base"
    echo "Installed. For the commands decision-ra and run-match in this shell: . $(dirname "$venv_python")/activate" >&2
}
