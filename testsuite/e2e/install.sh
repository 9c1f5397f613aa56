# shellcheck shell=bash
# make install, uninstall and deb, and what they ship. Nothing is written outside the test's folder.

# The tree is built already, and other tests are using it.
make_only() { make -s -C "$TOP" -o all "$@"; }

test_an_installed_tree_works_after_a_move_and_uninstalls() {
    mkdir -p first/bin
    echo mine >first/bin/other
    assert_has "$(make_only install PREFIX="$PWD/first")" "LD_LIBRARY_PATH=$PWD/first/lib"
    ! grep -v "^$PWD/first/" first/lib/paradvise/installed-files || fail "wrote outside the prefix"
    mv first 'sec ond'
    LD_LIBRARY_PATH="$PWD/sec ond/lib" "$GCC" -fplugin=paradvise.so -O3 -g -pthread -w \
        "$DATA/report/threads.c" -o program
    'sec ond/bin/paradvise' run --quiet -o profile -- ./program
    assert_has "$('sec ond/bin/paradvise' report --all profile)" "[paradvise:"
    mv 'sec ond' first
    make_only uninstall PREFIX="$PWD/first"
    assert_equal "$(find first ! -type d -o -name '*paradvise*')" first/bin/other
}

# Installs for real, in a mount namespace where writes to /usr go to a layer that vanishes.
install_in_private_usr() {
    local source name
    make_only install
    for source in "$DATA"/report/project/{filter.c,main.cpp,decay.f90}; do
        for name in paradvise.so paradvise; do
            assert_status 0 "$(compiler_for "$source")" -fplugin="$name" -O3 -c "$source" \
                -fplugin-arg-paradvise-all
            assert_has "$OUTPUT" "[paradvise:vec-dependence]"
        done
    done
    assert_has "$(/usr/local/bin/paradvise report --all filter.o)" vec-dependence

    chmod 755 .
    install -d -o nobody home
    cp "$DATA/report/threads.c" home
    assert_status 0 setpriv --reuid=nobody --regid=nogroup --clear-groups --reset-env sh -ec "cd home
        $GCC -fplugin=paradvise.so -O3 -g -pthread -w threads.c
        paradvise run --quiet -o profile -- ./a.out
        paradvise report --all profile"
    assert_has "$OUTPUT" "loops in 1 unit"
    make_only uninstall
    assert_equal "$(find layer/upper -type f -o -type l)" ""
}

test_the_bare_plugin_names_work_after_install() {
    [[ $(command -v "$GCC") == /usr/* ]] || skip "this GCC is not under /usr"
    mkdir layer
    local mounts='mount -t tmpfs none layer && mkdir layer/upper layer/work &&
        mount -t overlay -o lowerdir=/usr,upperdir=layer/upper,workdir=layer/work none /usr'
    unshare --mount sh -c "$mounts" 2>/dev/null || skip "no right to mount an overlay on /usr"
    unshare --mount sh -ec "$mounts || exit; exec '$TOP/testsuite/run' --execute \
        e2e/install.sh:install_in_private_usr"
}

test_the_debian_package_holds_a_working_tree() {
    local package folder
    package=$(cd "$TOP" && B=$BUILD GCC=$GCC packaging/deb 1.2.3 "$OLDPWD")
    assert_has "$(dpkg-deb --field "$package" Depends)" libxml2
    assert_lacks "$(dpkg-deb --contents "$package" | cut -c 1-10 | sort -u)" "---"
    dpkg-deb --extract "$package" root
    folder=root$(realpath -ms "$("$GCC" -print-file-name=plugin)")
    "$GCC" -iplugindir="$PWD/$folder" -fplugin=paradvise -O3 -w -c "$DATA/report/kernels.c"
    assert_has "$(root/usr/bin/paradvise report --all kernels.o)" vec-dependence
}

test_pkg_config_turns_the_plugin_on() {
    local flags
    read -ra flags < <(PKG_CONFIG_PATH=$BUILD/lib/pkgconfig pkg-config --cflags paradvise)
    "$GCC" "${flags[@]}" -O3 -w -c "$DATA/report/kernels.c"
    assert_has "$("$PARADVISE" report --all kernels.o)" vec-dependence
}

test_the_cmake_package_turns_the_plugin_on() {
    CC=$GCC cmake -S "$DATA/report/project" -B out -DWITH_PACKAGE=ON -DCMAKE_PREFIX_PATH="$BUILD"
    assert_has "$(cmake --build out 2>&1)" "[paradvise:vec-dependence]"
}

completions() {
    COMP_WORDS=(paradvise "$@")
    COMP_CWORD=$#
    _paradvise "$PARADVISE"
    echo "${COMPREPLY[*]}"
}

test_bash_completion() {
    # shellcheck source=packaging/completion.bash
    . "$BUILD/share/bash-completion/completions/paradvise"
    assert_equal "$(completions rep)" report
    assert_equal "$(completions report --f)" --format=
    assert_equal "$(completions report --format = s)" sarif
    assert_equal "$(completions report --rules = vec-call,vec-dep)" vec-call,vec-dependence
    assert_equal "$(completions explain vec-ali)" vec-alias
    assert_equal "$(completions build -- --i)" ""
}

test_the_manual_page_has_every_option() {
    local page command option
    page=$(tr -d \\\\ <"$BUILD/share/man/man1/paradvise.1")
    for command in report run build fix explain; do
        assert_has "$page" ".SS $command"
        for option in $("$PARADVISE" "$command" --help | grep -oP '^ +(-., )?\K--[a-z-]+'); do
            [[ $page == *"$option"* ]] || fail "the manual page lacks $command $option"
        done
    done
}
