# shellcheck shell=bash
# The jobs of .ci/run. Between them the tests run on three Pythons and two compilers.

readme_commands() {
    local python answer
    python=$(find_python 3.11)
    answer=$("$python" scripts/in_venv.py joc11 solve examples/joc11.in)
    [ "$answer" = A ]
    "$python" scripts/in_venv.py test -q
}

lint() {
    local bin=build/venv-3.11/bin
    "$bin/pip" install --quiet -r <(extra lint)
    "$bin/ruff" check
    "$bin/ruff" format --check
    # cython-lint looks for pycodestyle on PATH.
    git ls-files -z '*.pyx' '*.pxd' '*.pxi' | PATH="$PWD/$bin:$PATH" xargs -0 cython-lint
    "$bin/mypy" --strict
    for platform in linux macos windows; do
        "$WORK/tools/bin/cibuildwheel" --print-build-identifiers --platform "$platform" | xargs
    done
}

outside_data() {
    local tables="${GAMECORE_SHARED:-../shared}/data/gaviota"
    if [ -d "$tables" ]; then
        build/venv-3.11/bin/python -m tests.verify.gaviota "$tables" KQKR KPKP
    else
        echo "no Gaviota tables of four men: skipped"
    fi
}

arm_compile() {
    local headers source package
    headers=$(build/venv-3.11/bin/python -c 'import sysconfig; print(sysconfig.get_path("include"))')
    # On Arm the vector kernels are the portable one under another name.
    for source in $(git ls-files 'src/*.pyx' | grep -v _avx); do
        package=$(dirname "$source")
        aarch64-linux-gnu-gcc -c -O1 -Werror=implicit-function-declaration -I"$headers" \
            -Isrc -I"$package" "build/fast/cython/${source%.pyx}.c" -o "$WORK/arm.o"
    done
}

wheel() {
    "$WORK/tools/bin/pip" wheel --quiet --no-deps --wheel-dir "$WORK/dist" "$WORK"/dist/*.tar.gz
    PATH="$WORK/tools/bin:$PATH" auditwheel repair --wheel-dir "$WORK/wheels" "$WORK"/dist/*.whl
    # At first without the test tools, which could hide a missing dependency.
    environment wheel 3.12 "$WORK"/wheels/*.whl
    PATH="$WORK/wheel/bin:$PATH" bash .ci/every-command.sh
    "$WORK/wheel/bin/pip" install --quiet -r <(extra test)
    run_tests wheel
}

git_install_with_clang() {
    CC=clang environment git 3.13 "gamecore[test] @ git+file://$PWD"
    GAMECORE_PORTABLE=1 run_tests git
}

sanitizers() {
    local flags="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-wrapv"
    local sdist=("$WORK"/dist/*.tar.gz)
    export GAMECORE_CHECKED=1
    CFLAGS=$flags LDFLAGS=$flags environment checked 3.11 --no-cache-dir "${sdist[0]}[test]"
    # Python's own allocator would hide overruns, and capturing by descriptor would hide reports.
    LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
        ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc \
        run_tests checked --capture=sys
    unset GAMECORE_CHECKED
}

run_tests() {
    "$WORK/$1/bin/python" -m pytest -q -p no:cacheprovider --basetemp "$WORK/$1-tmp" "${@:2}"
}
