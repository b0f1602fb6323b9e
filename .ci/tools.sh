# shellcheck shell=bash
# Installs what the jobs need.

install_system_packages() {
    local packages=(
        build-essential clang fp-compiler gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        gaviotatb libgaviotatb-dev git
    )
    dpkg -s "${packages[@]}" >/dev/null 2>&1 && return
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
}

# find_python VERSION: prints an interpreter from PATH, pyenv or conda-forge.
find_python() {
    local candidate
    for candidate in "python$1" "${PYENV_ROOT:-$HOME/.pyenv}/versions/$1".*/bin/python; do
        if "$candidate" -c 'import ensurepip' 2>/dev/null; then
            command -v "$candidate"
            return
        fi
    done
    if ! micromamba create -y -q -p "$WORK/python$1" -c conda-forge "python=$1" >&2; then
        echo "Python $1 is needed on PATH" >&2
        return 1
    fi
    echo "$WORK/python$1/bin/python"
}

# environment NAME VERSION PIP-ARGUMENTS...: a clean environment outside the checkout.
environment() {
    local python
    python=$(find_python "$2")
    "$python" -m venv "$WORK/$1"
    "$WORK/$1/bin/pip" install --quiet "${@:3}"
}

# extra NAME: prints the requirements of an optional dependency group.
extra() {
    python3 -c "import tomllib; project = tomllib.load(open('pyproject.toml', 'rb'))['project']
print(*project['optional-dependencies']['$1'], sep='\n')"
}

make_tools() {
    environment tools 3.12 build auditwheel patchelf cibuildwheel
}
