/* Usage: simulate_ranks PROFILE RANKS STEPS DRIFT_PPM WANDER_NS
   Writes the traced profile of a ring: in each step every rank works for 1 ms, then sends to the
   next and receives from the one before, which takes 5 µs. Each rank has a machine of its own, with
   a wrong date and a clock that is offset. The last rank's clock drifts by DRIFT_PPM and the
   others' by less. The readings of the odd ranks' clocks are wrong by WANDER_NS. */
#include "runtime/abi/role.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { WORK_NS = 1000000, FLIGHT_NS = 5000, STEP_NS = WORK_NS + FLIGHT_NS, BYTES = 4096 };
static const int64_t FIRST_NS = 1000000000000;

static int ranks, steps;
static double drift;
static int64_t wander;

/* What has passed on the rank's clock when `ns` have on rank 0's. */
static int64_t elapsed(int rank, int64_t ns)
{
    return ns + llround((double)ns * drift * rank / (ranks - 1));
}

static int64_t clock_of(int rank, int64_t ns)
{
    return FIRST_NS + rank * 77777777777 + elapsed(rank, ns);
}

static FILE *create(const char *folder, int rank, const char *suffix)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%d.%s", folder, rank, suffix);
    FILE *out = fopen(path, "w");
    if (!out) {
        perror(path);
        exit(1);
    }
    return out;
}

static void print_reading(FILE *out, const char *key, int rank, int64_t ns)
{
    fprintf(out, ",\"%s\":\"%" PRId64 " %" PRId64 " 100 %" PRId64 "\"", key, clock_of(rank, ns),
            clock_of(rank, ns) - clock_of(0, ns) + rank % 2 * wander, FIRST_NS);
}

static void print_site(FILE *out, enum role role, int peer, int64_t bytes, int64_t ns)
{
    fprintf(out,
            "%s{\"process\":0,\"name\":\"MPI_Sendrecv\",\"cause\":\"message\",\"listed\":true,"
            "\"stack\":[-1,0],\"peer\":%d,\"blamed\":-1,\"count\":%d,\"bytes\":%" PRId64
            ",\"total_ns\":%" PRId64 ",\"wait_ns\":0,\"uneven_ns\":0,\"role\":%d,\"last_ns\":0,"
            "\"lead_ns\":0}",
            role ? "," : "", peer, role ? steps : 0, bytes * steps, ns * steps, role);
}

static void write_part(const char *folder, int rank)
{
    int64_t whole = (int64_t)steps * STEP_NS, wall = elapsed(rank, whole) + 1;
    FILE *out = create(folder, rank, "part.json");
    fprintf(out,
            "{\"format\":1,\"command\":\"ring\",\"host\":\"node%d\",\"sampler\":\"perf\","
            "\"traced\":true,\"date_ms\":%d,\"wall_ns\":%" PRId64 ",\"system_ns\":0,"
            "\"exit_status\":0,\"finished\":true,\"complete\":true,\"machine_cpus\":1,"
            "\"slice_ns\":%" PRId64 ",\"files\":[],\"lines\":[],\"processes\":[{\"pid\":1,"
            "\"rank\":%d,\"program\":\"ring\",\"start_ns\":0,\"end_ns\":%" PRId64
            ",\"clock_ns\":%" PRId64 ",\"complete\":true,\"runtime\":true,\"path\":[],"
            "\"settings\":{\"ranks\":\"%d\",\"finalized\":\"yes\"",
            rank, 1000000 + rank * 7919 % 5000, wall, wall / 100, rank, wall, clock_of(rank, 0),
            ranks);
    print_reading(out, "first_clock", rank, 0);
    print_reading(out, "last_clock", rank, whole);
    fprintf(out,
            "}}],\"samples\":[[0,0,\"running\",%d,%d000,0,%d000,[-1,0]]],\"threads\":[{"
            "\"process\":0,\"tid\":1,\"count\":1,\"name\":\"ring\",\"created\":-1,\"start_ns\":0,"
            "\"end_ns\":%" PRId64 ",\"ns\":{\"running\":%d000000},\"cpu_ns\":0,\"cpus\":[[0,0]],"
            "\"slices\":{\"running\":[0",
            steps, steps, steps, wall, steps);
    for (int slice = 0; slice < 100; slice++)
        fputs(",100", out);
    fputs("]}}],\"sites\":[", out);
    print_site(out, NO_ROLE, NO_PEER, 0, 0);
    print_site(out, ROLE_SEND, (rank + 1) % ranks, BYTES, 0);
    print_site(out, ROLE_AWAIT_SENDER, (rank + ranks - 1) % ranks, 0, FLIGHT_NS);
    fputs("]}", out);
    fclose(out);
}

static void write_trace(const char *folder, int rank)
{
    FILE *out = create(folder, rank, "trace");
    for (int64_t step = 0; step < steps; step++) {
        struct {
            int64_t start_ns, end_ns;
            uint64_t values[3];
            int32_t thread, site;
        } entries[3] = {0};
        for (int i = 0; i < 3; i++)
            entries[i].start_ns = entries[i].end_ns = elapsed(rank, step * STEP_NS + WORK_NS);
        entries[0].end_ns = elapsed(rank, (step + 1) * STEP_NS);
        mark_pack(&(struct rank_mark){ROLE_SEND, (rank + 1) % ranks, 0, 0, 2 * step, BYTES},
                  entries[1].values);
        mark_pack(
            &(struct rank_mark){ROLE_RECEIVE, (rank + ranks - 1) % ranks, 0, 0, 2 * step + 1, 0},
            entries[2].values);
        fwrite(entries, sizeof entries, 1, out);
    }
    fclose(out);
}

int main(int argc, char **argv)
{
    if (argc != 6)
        return 2;
    ranks = (int)strtol(argv[2], NULL, 10);
    steps = (int)strtol(argv[3], NULL, 10);
    drift = strtod(argv[4], NULL) / 1e6;
    wander = strtol(argv[5], NULL, 10);
    mkdir(argv[1], 0777);
    for (int rank = 0; rank < ranks; rank++) {
        write_part(argv[1], rank);
        write_trace(argv[1], rank);
    }
}
