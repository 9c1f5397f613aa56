/* The record's writer and reader, and the merging of records into a report. */
#include "model/report.h"
#include "rules/driver/assemble.h"
#include "testsuite/unit/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *random_text(struct arena *arena, unsigned *seed)
{
    int length = rand_r(seed) % 40;
    char *text = arena_alloc(arena, length + 1);
    for (int i = 0; i < length; i++)
        text[i] = (char)(1 + rand_r(seed) % 255);
    return text;
}

static struct record *through_xml(struct arena *arena, const struct record *record)
{
    size_t size;
    const char *section = record_write(arena, record, &size);
    record_list records = {0};
    assert_null(records_read(arena, section, size + 1, &records));
    assert_int_equal(records.count, 1);
    return records.items[0];
}

static void any_bytes_come_back(void **state)
{
    struct arena *arena = *state;
    for (unsigned seed = 0, round = 0; round < 300; seed = ++round) {
        struct record record = {.source = random_text(arena, &seed), .language = LANGUAGE_FORTRAN};
        struct place place = {random_text(arena, &seed), rand_r(&seed), rand_r(&seed), 0};
        list_push(arena, record.files, (struct source_file){record.source, UINT64_MAX - round});
        struct finding *finding =
            finding_add(arena, &record.findings, "a-b", place, NULL, random_text(arena, &seed));
        detail_add(arena, &finding->details, "key", "%s", random_text(arena, &seed));
        finding->work = round % 2 ? INFINITY : 0.125;

        const struct record *copy = through_xml(arena, &record);
        const struct finding *read = copy->findings.items[0];
        assert_string_equal(copy->source, record.source);
        assert_int_equal(copy->language, LANGUAGE_FORTRAN);
        assert_int_equal(copy->files.items[0].digest, UINT64_MAX - round);
        assert_string_equal(read->place.file, place.file);
        assert_int_equal(read->place.column, place.column);
        assert_null(read->function);
        assert_string_equal(read->message, finding->message);
        assert_string_equal(detail_get(&read->details, "key"), finding->details.items[0].value);
        assert_true(round % 2 ? read->work > 1e300 : read->work == 0.125);
    }
}

static struct path random_path(struct arena *arena, unsigned *seed)
{
    struct path path = {.root = rand_r(seed) % (ROOT_VALUE + 1), .number = rand_r(seed) % 3 * 500};
    if (path.root >= ROOT_GLOBAL && path.root <= ROOT_FUNCTION)
        path.symbol = arena_format(arena, "caf\u00e9.%d", rand_r(seed));
    do
        path = path_shifted(path, rand_r(seed) % 4 ? rand_r(seed) % 5 * 8 - 16 : ANY_OFFSET);
    while (rand_r(seed) % 4 && path_load(&path));
    return path;
}

static void obligations_come_back_typed(void **state)
{
    struct arena *arena = *state;
    for (unsigned seed = 0, round = 0; round < 300; seed = ++round) {
        struct quantity condition = {0};
        struct quantity_term term = {.coefficient = -8};
        list_push(arena, term.factors, random_path(arena, &seed));
        list_push(arena, condition.terms, term);
        struct obligation made = {
            .kind = OBLIGATION_NONZERO, .function = "f", .condition = &condition};
        list_push(arena, made.operands,
                  (struct operand){.path = random_path(arena, &seed), .name = "n"});
        if (made.operands.items[0].path.root == ROOT_UNKNOWN)
            continue;
        struct record record = {.source = "a.c"};
        list_push(arena, record.loops, (struct loop_entry){.depth = 1});
        obligation_add(arena, &record.loops.items[0].obligations, made);

        struct obligation read = through_xml(arena, &record)->loops.items[0].obligations.items[0];
        assert_string_equal(obligation_text(arena, &read), "'n' is not 0");
        assert_true(paths_equal(&read.operands.items[0].path, &made.operands.items[0].path));
        assert_int_equal(read.condition->terms.items[0].coefficient, -8);
        /* The id follows from what was stored, and not from the name. */
        obligation_list again = record.loops.items[0].obligations;
        read.id = 0;
        read.operands.items[0].name = "renamed";
        obligation_add(arena, &again, read);
        assert_int_equal(again.count, 1);
    }
}

static void every_cut_is_refused(void **state)
{
    struct record record = {.source = "a.c"};
    finding_add(*state, &record.findings, "a-b", (struct place){"a.c", 1, 2, 0}, "f", "why");
    size_t size;
    const char *whole = record_write(*state, &record, &size);
    for (size_t length = 1; length < size; length++) {
        record_list records = {0};
        assert_non_null(records_read(*state, whole, length, &records));
        assert_non_null(
            records_read(*state, arena_copy_n(*state, whole, length), length + 1, &records));
        assert_int_equal(records.count, 0);
    }
}

static void add_unit(struct report *report, const char *directory, const char *file,
                     enum loop_fate fate, enum parallelism parallel)
{
    struct arena *arena = report->arena;
    struct record record = {.directory = directory};
    struct place place = {file, 3, 5, 0};
    record.source = arena_format(arena, "%d.c", report->records.count);
    list_push(arena, record.loops,
              (struct loop_entry){.place = place, .depth = 1, .fate = fate, .parallel = parallel});
    finding_add(arena, &record.findings, "a-b", place, "f", "why");
    list_push(arena, report->records, through_xml(arena, &record));
}

static void a_header_counts_once_under_any_name(void **state)
{
    struct report report = {.arena = *state};
    add_unit(&report, "/p/a", "../include/h.h", FATE_REMOVED, PARALLEL_YES);
    add_unit(&report, "/p", "./include//h.h", FATE_VECTOR, PARALLEL_NO);
    add_unit(&report, "/elsewhere", "/p/include/h.h", FATE_SCALAR, PARALLEL_YES);
    report_assemble(&report);
    assert_int_equal(report.findings.count, 1);
    assert_int_equal(report.loops.count, 1);
    assert_int_equal(report.loops.items[0]->fate, FATE_MIXED);
    assert_int_equal(report.loops.items[0]->parallel, PARALLEL_NO);
    assert_string_equal(report.loops.items[0]->place.file, "../include/h.h");
}

static void files_of_one_name_stay_apart(void **state)
{
    struct report report = {.arena = *state};
    add_unit(&report, "/p/b", "util.c", FATE_SCALAR, PARALLEL_YES);
    add_unit(&report, "/p/a", "util.c", FATE_VECTOR, PARALLEL_YES);
    report_assemble(&report);
    assert_int_equal(report.findings.count, 2);
    assert_int_equal(report.loops.items[0]->fate, FATE_VECTOR);
    assert_string_equal(report_source(&report, report.loops.items[1]->place.file)->path,
                        "/p/b/util.c");
}

/* One block is mapped again and again, so the record takes little memory. */
static void a_record_past_the_limit_is_refused(void **state)
{
    const size_t block = 1 << 20, size = 1025 * block;
    int file = memfd_create("block", 0);
    assert_int_equal(ftruncate(file, (off_t)block), 0);
    char *text = mmap(NULL, size + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(text, MAP_FAILED);
    for (char *at = text; at < text + size; at += block)
        assert_ptr_equal(mmap(at, block, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0),
                         at);
    memset(text, ' ', block);
    record_list records = {0};
    assert_non_null(strstr(records_read(*state, text, size + 1, &records), "limit of 1 GiB"));
    munmap(text, size + 1);
    close(file);
}

RUN_TESTS(TEST(a_record_past_the_limit_is_refused), TEST(any_bytes_come_back),
          TEST(obligations_come_back_typed), TEST(every_cut_is_refused),
          TEST(a_header_counts_once_under_any_name), TEST(files_of_one_name_stay_apart))
