# shellcheck shell=bash
# The jobs of .ci/run. The suite runs on three Pythons, with two compilers.

BIN=$PWD/build/venv-3.11/bin
UNOPTIMISED=$PWD/.ci/unoptimised

readme_commands() {
    local python answer
    python=$(find_python 3.11)
    answer=$("$python" scripts/in_venv.py joc11 solve examples/joc11.in)
    [ "$answer" = A ]
    "$python" scripts/in_venv.py test -q
}

lint() {
    use_the_clone
    "$BIN/pip" install --quiet -r <(requirements lint)
    "$BIN/ruff" check
    "$BIN/ruff" format --check
    # cython-lint looks for pycodestyle on PATH.
    git ls-files -z '*.pyx' '*.pxd' '*.pxi' | PATH="$BIN:$PATH" xargs -0 cython-lint
    "$BIN/mypy" --strict
    "$BIN/python" .ci/lint_imports.py
}

five_men() {
    use_the_clone
    "$BIN/python" -m tests.verify.checksums KRPKR
    # Built the way six men are, and compared entry by entry with the ordinary way.
    GAMECORE_SMALL_MEMORY=1 "$BIN/gamecore" endgame build KNNKP --format syzygy
    "$BIN/gamecore" endgame verify KNNKP KQKNN
}

outside_data() {
    local data="${GAMECORE_SHARED:-../shared}/data"
    if [ -d "$data" ]; then
        use_the_clone
        "$BIN/python" -m tests.verify.gaviota "$data/gaviota" KQKR KPKP
        "$BIN/python" -m tests.verify.dtz_counts "$data/endgame/dtz-counts.txt.gz" \
            "$GAMECORE_TABLES" KBBKN
    else
        echo "no outside data: skipped"
    fi
}

wheel() {
    local tools=$WORK/tools/bin platform
    environment tools 3.13 build auditwheel patchelf cibuildwheel
    for platform in linux macos windows; do
        "$tools/cibuildwheel" --print-build-identifiers --platform "$platform" | xargs
    done
    copy_checkout wheel
    # This makes the sdist, and from it the wheel.
    CC=clang "$tools/python" -m build --outdir "$WORK/dist" "$WORK/wheel-source" \
        >"$WORK/wheel.log" 2>&1 || { cat "$WORK/wheel.log"; return 1; }
    PATH="$tools:$PATH" auditwheel repair --wheel-dir "$WORK/wheels" "$WORK"/dist/*.whl
    # Without the test tools, which could hide a missing dependency.
    environment wheel 3.13 "$WORK"/wheels/*.whl
    PATH="$WORK/wheel/bin:$PATH" bash .ci/every-command.sh
    "$WORK/wheel/bin/python" -m tests.verify.kernels
    "$WORK/wheel/bin/pip" install --quiet -r <(requirements test)
    GAMECORE_PORTABLE=1 run_tests wheel
}

sanitizers() {
    local flags="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-wrapv"
    # The judges have no kernel, and the programs that they run would inherit the library.
    local left_out=(--ignore tests/sah --ignore tests/joc11/test_judge.py --ignore tests/test_docs.py)
    left_out+=(-k "not (pinned_values and portable)")  # minutes, for the same body as AVX2's
    export GAMECORE_CHECKED=1
    copy_checkout checked
    CFLAGS=$flags LDFLAGS=$flags environment checked 3.12 "$WORK/checked-source[test]"
    # Python's own allocator would hide overruns, and capturing by descriptor would hide reports.
    LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
        ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc \
        run_tests checked --capture=sys "${left_out[@]}"
}

# Only the chess solver has barriers, and they are the same for every instruction set.
thread_sanitizer() {
    export GAMECORE_CHECKED=1 GAMECORE_PORTABLE=1
    copy_checkout threads
    find "$WORK/threads-source/src" -name '*.pyx' \
        \( -name '*_avx*' -o ! -path '*/endgame/*' ! -path '*/_native/*' \) -delete
    environment threads 3.11 --upgrade setuptools Cython -r <(requirements)
    CFLAGS=-fsanitize=thread LDFLAGS=-fsanitize=thread build_copy threads
    # Older sanitizers cannot cope with Linux's random addresses. A container may insist on them.
    local fixed_addresses=(setarch --addr-no-randomize)
    "${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()
    PYTHONPATH=$WORK/threads-source/src TSAN_OPTIONS=halt_on_error=1 \
        "${fixed_addresses[@]}" env LD_PRELOAD="$(gcc -print-file-name=libtsan.so)" \
        "$WORK/threads/bin/python" -m tests.verify.checksums KPK KQKR KRKP
}

arm() {
    if ! grep -qx ID=debian /etc/os-release; then
        echo "only Debian serves packages for Arm from its usual sources: skipped"
        return
    fi
    copy_checkout arm
    build_for_arm arm "$UNOPTIMISED"
    arm_python -m tests.verify.kernels
}

# A benchmark, run only by name.
arm_instructions() {
    copy_checkout counted
    build_for_arm counted
    cc -O2 -shared -fPIC tests/verify/count_instructions.c -o "$WORK/count.so"
    QEMU_PLUGIN=$WORK/count.so GAMECORE_COUNT=$WORK/count arm_python -m tests.verify.instructions
}
