# shellcheck shell=bash
# gamecore for 64-bit Arm, on Debian's Python under QEMU.

# unpack_arm_python FOLDER: makes it the root of a file system with Debian's Python for Arm.
unpack_arm_python() {
    local state=$1/apt package
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    # apt gets a state of its own, so that the system's list of architectures stays as it is.
    local apt=(
        apt-get -qq -y -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1
    )
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends \
        python3-minimal libpython3-dev libstdc++6 >/dev/null
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$1"
    done
}

# build_for_arm NAME [WRAPPER]: cross-compiles that copy of the checkout, for arm_python.
build_for_arm() {
    local python
    ARM_ROOT=$WORK/$1-root ARM_PATH=$WORK/$1-source/src:$WORK/$1-packages
    unpack_arm_python "$ARM_ROOT"
    python=$(readlink "$ARM_ROOT/usr/bin/python3")
    environment "$1" 3.11 --upgrade setuptools Cython
    "$WORK/$1/bin/pip" install --quiet --target "$WORK/$1-packages" --only-binary :all: \
        --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
        --python-version "${python#python}" -r <(requirements)
    _PYTHON_HOST_PLATFORM=linux-aarch64 SETUPTOOLS_EXT_SUFFIX=.so \
        CC="${2:-} aarch64-linux-gnu-gcc" LDSHARED="aarch64-linux-gnu-gcc -shared" \
        CFLAGS="-fwrapv -DNDEBUG -I$ARM_ROOT/usr/include/$python -idirafter $ARM_ROOT/usr/include" \
        build_copy "$1"
}

# The Cortex-A72 has only the base Armv8-A instructions, so code that needs more fails here.
arm_python() {
    PYTHONPATH=$ARM_PATH qemu-aarch64 -cpu cortex-a72 -L "$ARM_ROOT" "$ARM_ROOT/usr/bin/python3" "$@"
}
