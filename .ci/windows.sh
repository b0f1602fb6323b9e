# shellcheck shell=bash
# gamecore for Windows, on conda-forge's Windows CPython under Wine.

WINDOWS_VERSION=3.12

# install_windows_python: the interpreter, with gamecore's requirements and test tools.
install_windows_python() {
    local packages=$WORK/windows-python/Lib/site-packages
    conda_environment "$WORK/windows-python" --platform win-64 "python=$WINDOWS_VERSION"
    environment windows 3.11 --upgrade setuptools Cython uv
    # pip would choose the requirements by this machine's markers, and so leave out colorama.
    "$WORK/windows/bin/uv" pip install --quiet --python "$WORK/windows/bin/python" \
        --target "$packages" --only-binary :all: --python-platform x86_64-pc-windows-msvc \
        --python-version "$WINDOWS_VERSION" -r pyproject.toml --extra test
    # Wine's drive Z: is the root folder. Wine 8 lacks CopyFile2, which shutil can do without.
    printf '%s\n' "Z:$WORK/windows-source/src" "import _winapi; del _winapi.CopyFile2" \
        >"$packages/wine.pth"
}

# build_for_windows: cross-compiles the copy of the checkout named windows.
build_for_windows() {
    local python=$WORK/windows-python
    # Our kernels' headers take their MSVC branches. Defining _MSC_VER would mislead Python's own.
    # The contestants' header is left alone, since they do compile it with mingw-w64.
    find "$WORK/windows-source/src" -name '*.h' ! -name sah.h -exec sed -i \
        's/_MSC_VER/_WIN32/g; s/__GNUC__/NOT_DEFINED/g; s/__forceinline/inline/g' {} +
    _PYTHON_HOST_PLATFORM=win-amd64 SETUPTOOLS_EXT_SUFFIX=.pyd \
        CC="$UNOPTIMISED $PWD/.ci/mingw-cl" CFLAGS="-DNDEBUG -I$python/include" \
        LDSHARED="x86_64-w64-mingw32-gcc -shared -static-libgcc" \
        LDFLAGS="$python/python${WINDOWS_VERSION/./}.dll" build_copy windows
}

# start_wine: boots a Windows 10 of the job's own, which is shut down when the job's shell exits.
start_wine() {
    export WINEPREFIX=$WORK/wine WINEARCH=win64 WINEDEBUG=-all OPENBLAS_NUM_THREADS=1
    # No .NET, browser, WMI or crash dialog, and Microsoft's C library, which Python brings along.
    export WINEDLLOVERRIDES='mscoree,mshtml,wbemprox,winedbg.exe=;ucrtbase=n,b'
    # This gives Wine file names in UTF-8, and gives its programs the code page 1252.
    export LC_ALL=C.UTF-8
    unset PYTHONUTF8 PYTHONIOENCODING DISPLAY
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill && wineserver --wait' EXIT
    # Wine's services are started here, or they would hold a later command's pipe open.
    { wineserver --persistent=60 && wineboot --init && wine winecfg -v win10; } </dev/null &>/dev/null
}

# Under Wine, Python starts only if its standard streams are pipes.
windows_python() {
    : | wine "$WORK/windows-python/python.exe" "$@" 2>&1 | tr -d '\r'
}

# check_windows_contests: both contest scripts, and a contestant's program in C, run as a student
# would run them. The folder's name has a space, and a letter that the code page lacks.
check_windows_contests() (
    local source=$WORK/windows-source include
    # Were the pipes already in UTF-8, the tests of encodings would show nothing.
    [ "$(windows_python -c 'import sys; print(sys.stdout.encoding)')" = cp1252 ]
    mkdir "$WORK/Ștefan cel Mare"
    cd "$WORK/Ștefan cel Mare" || return
    cp "$source"/examples/{joc11.in,sah.c} "$source"/scripts/{joc11,sah}.py .
    windows_python joc11.py
    [ "$(cat joc11.out)" = A ]
    windows_python -m gamecore joc11 judge --side 10 --time-limit 60 -- joc11.py
    windows_python sah.py
    include=$(winepath --unix "$(windows_python -m gamecore sah include)")
    x86_64-w64-mingw32-gcc -I"$include" sah.c -o sah.exe
    windows_python -m gamecore sah judge --random 5 --time-limit 60 -- sah.exe
)
