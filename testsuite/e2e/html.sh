# shellcheck shell=bash
# Drives the HTML report in headless Chromium, through WebDriver on the loopback address.

ENTER=$'\ue007'

# webdriver PATH JSON: posts to the session, and prints the answer's value.
webdriver() {
    local answer
    answer=$(curl -sS --noproxy '*' --fail-with-body -d "$2" "$SESSION$1") || fail "$1 $2: $answer"
    jq -cr .value <<<"$answer"
}

close_browser() {
    [[ -z $SESSION ]] || curl -s --noproxy '*' -X DELETE "$SESSION" >/dev/null || true
    kill "$DRIVER"
}

open_browser() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --disable-dev-shm-usage
        '--host-resolver-rules=MAP * ~NOTFOUND' '--window-size=1300,900' "--user-data-dir=$PWD/chromium")
    ((EUID != 0)) || flags+=(--no-sandbox)
    touch driver.log
    chromedriver --port=0 >driver.log 2>&1 &
    DRIVER=$! SESSION=
    trap close_browser EXIT
    until [[ $(<driver.log) =~ successfully\ on\ port\ ([0-9]+) ]]; do
        kill -0 "$DRIVER" || fail "chromedriver did not start: $(<driver.log)"
        sleep 0.1
    done
    SESSION=http://127.0.0.1:${BASH_REMATCH[1]}/session
    SESSION+=/$(webdriver "" "$(printf '%s\n' "${flags[@]}" | jq -Rn '{capabilities: {alwaysMatch:
        {"goog:chromeOptions": {args: [inputs]}, "goog:loggingPrefs": {browser: "ALL"}}}}')" |
        jq -r .sessionId)
    webdriver /timeouts '{"implicit": 60000}' >/dev/null
}

visit() { webdriver /url "$(jq -n --arg url "file://$PWD/$1" '{$url}')" >/dev/null; }

# element SELECTOR: waits for it, and prints its path.
element() {
    echo "/element/$(webdriver /element "$(jq -n --arg value "$1" '{using: "css selector", $value}')" |
        jq -r '.[]')"
}
await() { [[ $(element "$1") != */ ]] || fail "no $1"; }
click() { webdriver "$(element "$1")/click" '{}' >/dev/null; }
press() { webdriver "$(element "$1")/value" "$(jq -n --arg text "$2" '{$text}')" >/dev/null; }
evaluate() {
    webdriver /execute/sync "$(jq -n --arg script "return $1" '{$script, args: []}')"
}
texts() { evaluate "[...document.querySelectorAll('$1')].map(e => e.textContent).join('|')"; }

check_filter_open_and_reach_line() {
    assert_has "$(texts '.finding .rule')" vec-call
    click '#filter-rule option[value=vec-dependence]'
    assert_equal "$(texts '.finding .rule')" "vec-dependence|vec-dependence"
    click '#filter-file option[value="kernels.c"]'
    assert_has "$(texts '#count')" "1 of "

    press '.finding > summary' "$ENTER"
    press '.finding[open] .body > a' "$ENTER"
    await '.row.current[data-line="13"]:focus'
    assert_has "$(texts '.row.current')" "for (int i = 1; i < n; i++)"
    assert_has "$(texts '.row.current .marks')" B

    press '.row[data-line="19"] + .remark' "$ENTER"
    await '.finding[open] > summary:focus'
    assert_has "$(texts ':focus')" "kernels.c:19"
}

check_markup_stays_text() {
    click '#source-file option:last-child'
    click '#filter-file option:nth-child(2)'
    assert_has "$(texts '#source-file')" '<b>odd.c'
    click '.finding > summary'
    await '.finding[open] .body'
    assert_has "$(texts '#code')" '</script><img src=x>'
    assert_equal "$(evaluate 'document.querySelectorAll("img, b").length')" 0
}

check_run_is_drawn() {
    assert_equal "$(evaluate 'document.querySelectorAll("#timeline .labels div").length')" 5
    assert_has "$(texts '#states')" lock
    assert_equal "$(evaluate 'document.querySelector(".critical").getTotalLength() > 0')" true
    assert_has "$(texts '#path-words')" "% in "
    assert_has "$(texts '#table-locks')" "threads.c:27"
    assert_has "$(texts '#utilization')" "cores at work"
    assert_has "$(texts '.share')" %

    click '#filter-rule option[value=share-false]'
    click '.finding > summary'
    await '.cache-line span + span'

    local colour='getComputedStyle(document.body).backgroundColor' before
    before=$(evaluate "$colour")
    click '#theme'
    [[ $(evaluate "$colour") != "$before" ]] || fail "the theme did not change"
}

test_html_report_in_chromium() {
    cp "$DATA"/report/{kernels.c,threads.c} .
    sed -n '11,15{s|{|{ /* </script><img src=x> */|;p}' kernels.c >'<b>odd.c'
    with_plugin kernels.c '<b>odd.c' -O3 -w -c
    "$PARADVISE" report --all --format=html -o static.html kernels.o '<b>odd.o'
    with_plugin threads.c -O3 -g -pthread -w -o program
    "$PARADVISE" run --quiet -o profile -- ./program
    "$PARADVISE" report --all --format=html -o run.html profile

    open_browser
    visit static.html
    check_filter_open_and_reach_line
    check_markup_stays_text
    visit run.html
    check_run_is_drawn
    assert_equal "$(evaluate 'performance.getEntriesByType("resource").length')" 0
    assert_equal "$(webdriver /se/log '{"type": "browser"}')" "[]"
}
