/* A sample falls at a random point of a loop, so the iterations that its registers show to be left
   are spread evenly between none and all. */
#include "tool/run/loops.h"

#include <math.h>
#include <string.h>
#include <sys/uio.h>

enum {
    MOST_LOOPS = 4000,
    MOST_STREAMS = 128,
    /* Streams this close together are rows of one array, which comes from afar only once. */
    NEIGHBOURHOOD = 128 << 10,
    ADVANCES_PER_RESTART = 5,
    WILD = 16
};
static const double MOST_TRIPS = 1e14;

/* What lies beyond the copy of the stack is read as it is now, which will do for a loop's bound. */
static bool read_memory(const struct state_reader *reader, uint64_t address, void *to, size_t size)
{
    const struct sample *sample = reader->context;
    uint64_t inside = address - sample->registers[STACK_POINTER];
    uint64_t copied = MIN(sample->stack_size, STACK_BYTES);
    if (inside < copied && copied - inside >= size)
        return memcpy(to, sample->stack + inside, size);
    const uint64_t stack_reach = 8 << 20; /* there a counter may have moved on since */
    return inside > stack_reach &&
           process_vm_readv(sample->tid, &(struct iovec){to, size}, 1,
                            &(struct iovec){(void *)address, size}, 1, 0) == (ssize_t)size;
}

static struct watched_loop *watch(struct recording *recording, struct flow_loop *flow)
{
    if (!flow || flow->user || recording->loops.count >= MOST_LOOPS)
        return flow ? flow->user : NULL;
    struct watched_loop *parent = watch(recording, flow->parent);
    struct watched_loop *loop = flow->user = arena_new(recording->arena, struct watched_loop);
    *loop = (struct watched_loop){.number = recording->loops.count,
                                  .flow = flow,
                                  .parent = parent,
                                  .induction = loop_induction(recording->arena, flow)};
    list_push(recording->arena, recording->loops, loop);
    return loop;
}

static bool iterations_left(const struct induction *induction, const struct form *at,
                            const struct state_reader *reader, int64_t *left)
{
    int64_t margin, step;
    if (!form_value(at, reader, &margin) || !form_value(&induction->step, reader, &step))
        return false;
    margin = induction->narrow ? (int32_t)margin : margin;
    step = induction->narrow ? (int32_t)step : step;
    double quotient = step ? -(double)margin / (double)step : -HUGE_VAL;
    *left = (int64_t)fmin(fmax(quotient, 0), MOST_TRIPS);
    return quotient >= -2 && quotient < MOST_TRIPS;
}

static void count_progress(struct watched_loop *loop, const struct progress *before, int64_t left)
{
    loop->left[loop->counts++ % KEPT_COUNTS] = (float)left;
    if (!before)
        return;
    int i = 0;
    while (i < FOLLOWED_LOOPS && before[i].loop != loop)
        i++;
    loop->restarts += i == FOLLOWED_LOOPS || left > before[i].left;
    loop->advances += i < FOLLOWED_LOOPS && left < before[i].left;
}

struct position {
    uint64_t address;
    int64_t step;
    int size;
    bool writes;
};

static int by_step_and_address(const void *left, const void *right)
{
    const struct position *a = left, *b = right;
    return a->step != b->step ? COMPARE(a->step, b->step) : COMPARE(a->address, b->address);
}

/* Streams of one step that lie within `reach` of each other bring in the same lines. */
static void add_traffic(const struct position *positions, int count, uint64_t reach, bool elements,
                        struct traffic *traffic)
{
    for (int first = 0, end; first < count; first = end) {
        uint64_t step = (uint64_t)llabs(positions[first].step), used = 0, lines = 0;
        bool writes = false;
        for (end = first; end < count && positions[end].step == positions[first].step; end++) {
            const struct position *at = &positions[end];
            uint64_t gap = end > first ? at->address - at[-1].address : UINT64_MAX;
            if (end > first && gap > (step > CACHE_LINE ? CACHE_LINE : reach))
                break;
            used += MIN(gap, (uint64_t)at->size);
            lines = MAX(CACHE_LINE, used);
            writes |= at->writes;
        }
        *(writes ? &traffic->updated : &traffic->read) +=
            (double)MIN(step, elements ? used : lines);
    }
}

static void keep_address(struct arena *arena, struct watched_loop *loop, uint64_t address)
{
    if (!loop->addresses)
        loop->addresses = arena_array(arena, uint64_t, KEPT_ADDRESSES);
    uint64_t offered = loop->offered++;
    uint64_t slot =
        offered < KEPT_ADDRESSES ? offered : hash_bytes(&offered, sizeof offered) % (offered + 1);
    if (slot < KEPT_ADDRESSES)
        loop->addresses[slot] = address;
}

static void follow_streams(struct arena *arena, struct watched_loop *loop,
                           const struct state_reader *reader)
{
    struct position positions[MOST_STREAMS];
    int count = 0;
    list_each (stream, loop->induction.streams) {
        int64_t address, step;
        if (count == MOST_STREAMS || !form_value(&stream->step, reader, &step) || !step ||
            step != (int32_t)step)
            continue;
        /* An unknown address is near no other. */
        if (form_value(&stream->address, reader, &address) && address > 0)
            keep_address(arena, loop, address);
        else
            address = (int64_t)count << 32;
        positions[count++] = (struct position){address, step, stream->size, stream->writes};
    }
    qsort(positions, count, sizeof *positions, by_step_and_address);
    add_traffic(positions, count, CACHE_LINE, true, &loop->used);
    add_traffic(positions, count, CACHE_LINE, false, &loop->near);
    add_traffic(positions, count, NEIGHBOURHOOD, false, &loop->far);
    loop->walks++;
}

static struct watched_call *count_call(struct recording *recording, struct code code,
                                       struct code_block *block, uint64_t bias, double ns)
{
    struct watched_call **call =
        (void *)map_at_bytes(recording->arena, &recording->calls, &code, sizeof code);
    *call = *call ? *call : arena_new(recording->arena, struct watched_call);
    **call = (struct watched_call){code, block, bias, (*call)->ns + ns};
    return *call;
}

/* A call that turns out to have little of the loop's time gives way to another. */
static void note_call(struct watched_loop *loop, struct watched_call *call, double ns)
{
    if (call && call != loop->call && loop->call_ns < loop->ns / 8) {
        loop->call = call;
        loop->call_ns = 0;
        loop->timed = 0;
    }
    loop->call_ns += call && call == loop->call ? ns : 0;
}

/* Returns the outermost loop of the frame. */
static struct watched_loop *count_loops(const struct recording *recording,
                                        struct watched_loop *loop,
                                        const struct state_reader *reader, bool readable,
                                        const struct progress *before, struct progress *now)
{
    const struct sample *sample = reader->context;
    for (int64_t left;; loop = loop->parent) {
        const struct induction *induction = &loop->induction;
        int free = 0;
        while (free < FOLLOWED_LOOPS && now[free].loop)
            free++;
        loop->samples++;
        loop->ns += (double)sample->ns;
        if (readable) {
            loop->tid = sample->tid;
            loop->bias = reader->bias;
            loop->seen_at = recording->polls;
        }
        if (readable && free < FOLLOWED_LOOPS &&
            iterations_left(induction, &induction->margin, reader, &left)) {
            count_progress(loop, before, left);
            now[free] = (struct progress){loop, left};
            if (iterations_left(induction, &induction->first_margin, reader, &left)) {
                loop->sum_inverse_trips += 1 / (1 + (double)left);
                loop->whole_counts++;
            }
        }
        if (!loop->parent)
            return loop;
    }
}

void loops_sample(struct recording *recording, struct watched_thread *thread,
                  const struct sample *sample, const struct frame_registers *registers,
                  struct stack_total *total)
{
    struct progress now[FOLLOWED_LOOPS] = {0};
    bool in_order = sample->moment >= thread->progress_at;
    struct watched_loop *outermost = NULL, *topmost = NULL; /* of the frame before, and of all */
    int foreign_frames = 0;                                 /* beyond that */
    for (int i = 0; i < total->depth; i++) {
        struct code code = total->frames[i];
        struct code_block *block =
            code.image ? flow_block_at(recording->arena, code.image, code.address) : NULL;
        struct watched_loop *loop = block ? watch(recording, block->loop) : NULL;
        const struct state_reader reader = {
            registers[i].values, registers[i].values[SAMPLED_IP] - (i > 0) - code.address,
            read_memory, sample};
        struct watched_call *call =
            block && i > 0 && registers[i].known
                ? count_call(recording, code, block, reader.bias, (double)sample->ns)
                : NULL;
        if (outermost)
            note_call(outermost, call, (double)sample->ns);
        outermost = NULL;
        foreign_frames += !block;
        if (!loop)
            continue;
        block->samples += !total->kernel;
        if (!total->loop) {
            total->loop = loop;
            total->in_callee = i > 0;
            loop->process = loop->process ? loop->process : thread->process;
            if (registers[i].known && loop->process == thread->process)
                follow_streams(recording->arena, loop, &reader);
        }
        outermost = count_loops(recording, loop, &reader, registers[i].known,
                                in_order ? thread->progress : NULL, now);
        topmost = outermost;
        foreign_frames = 0;
    }
    /* The C library has two frames between the program's entry and main(). */
    if (topmost && foreign_frames == 2 && total->depth < MAX_FRAMES && !thread->slot->created &&
        total->frames[total->depth - 1].image == thread->process->image)
        topmost->topmost_samples++;
    /* A stack that could not be unwound says nothing of the loops further out. */
    if (in_order && (now[0].loop || total->depth > 2)) {
        memcpy(thread->progress, now, sizeof now);
        thread->progress_at = sample->moment;
    }
}

const struct watched_loop *watched_caller(const struct watched_loop *loop)
{
    const struct code_block *block = loop->call ? loop->call->block : NULL;
    return block && block->loop && flow_always_runs(block->loop, block) ? block->loop->user : NULL;
}

static int by_length(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

/* A long entry draws more samples, which the harmonic mean undoes. Where the start is unknown, the
   most that was ever left is the best estimate, unless the entries differ in length. A wild count
   comes from a register that was unwound wrongly. */
double watched_trips(const struct watched_loop *loop)
{
    double sorted[KEPT_COUNTS], sum = 0;
    int count = MIN(loop->counts, KEPT_COUNTS);
    for (int i = 0; i < count; i++)
        sorted[i] = loop->left[i];
    qsort(sorted, count, sizeof *sorted, by_length);
    while (count > 2 && sorted[count - 1] > WILD * (sorted[count / 2] + 1))
        count--;
    if (!count || (loop->induction.leaves_early && sorted[0] > sorted[count - 1] / 4))
        return 0;
    if (loop->whole_counts)
        return loop->whole_counts / loop->sum_inverse_trips;
    if (count < 2)
        return 0;
    for (int i = 0; i < count; i++)
        sum += sorted[i];
    double most = sorted[count - 1], twice_mean = 2 * sum / count;
    bool alike = twice_mean + 2 >= most * fmin(0.75, 1 - 2.5 / sqrt(3 * count));
    return 1 + (alike ? floor(most * (1 + 1.0 / count)) : twice_mean);
}

/* What disturbs a hit only adds time, so of short times one of the shorter is taken. */
double watched_entry_ns(const struct watched_loop *loop, double *error_ns)
{
    double sorted[TIMED_ENTRIES], sum = 0;
    int count = MIN(loop->timed, TIMED_ENTRIES);
    if (!count)
        return *error_ns = 0;
    double part = loop->parent ? loop->ns / loop->parent->ns : loop->call_ns / loop->call->ns;
    *error_ns = part * loop->timing_error_ns;
    for (int i = 0; i < count; i++)
        sum += sorted[i] = loop->timed_ns[i];
    qsort(sorted, count, sizeof *sorted, by_length);
    return fmax(
        1, part * (sum / count > 20 * loop->timing_error_ns ? sum / count : sorted[count / 3]));
}

double watched_visits(const struct watched_loop *loop)
{
    return loop->advances >= ADVANCES_PER_RESTART * loop->restarts ? loop->restarts : 0;
}

static int by_address(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* A gap that is far wider than most lies between two arrays. */
int watched_ranges(const struct watched_loop *loop, struct address_range ranges[KEPT_ADDRESSES])
{
    uint64_t sorted[KEPT_ADDRESSES], gaps[KEPT_ADDRESSES];
    int count = (int)MIN(loop->offered, KEPT_ADDRESSES), gap_count = 0, found = 0;
    if (count < 2 || loop->walks < 4)
        return 0;
    memcpy(sorted, loop->addresses, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_address);
    for (int i = 1; i < count; i++)
        if (sorted[i] - sorted[i - 1] >= CACHE_LINE)
            gaps[gap_count++] = sorted[i] - sorted[i - 1];
    qsort(gaps, gap_count, sizeof *gaps, by_address);
    uint64_t usual = gap_count > 2 ? MIN(gaps[gap_count * 2 / 3], 1ULL << 32) : CACHE_LINE;
    for (int i = 0; i < count; i++) {
        if (!i || sorted[i] - sorted[i - 1] > 8 * usual)
            ranges[found++].start = sorted[i];
        ranges[found - 1].end = sorted[i] + usual;
    }
    return found;
}
