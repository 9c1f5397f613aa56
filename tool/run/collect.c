/* Sums samples as they arrive, so that memory follows the code that ran and not the time. Each is
   first looked up in its thread's ring of phases, which tells whether it was work or spinning and
   which stretch of a path it belongs to, and in the other threads' rings, which tell who else was
   at work. */
#include "model/run.h"
#include "tool/run/decode.h"

#include "tool/run/loops.h"

enum {
    MAX_STACKS = 20000, /* past this, only the innermost frames tell new stacks apart */
    SHALLOW_FRAMES = 3,
    THREADS_ASKED = 32,
    RING_MARGIN = 64 /* entries that the thread may be overwriting while we search */
};

static bool is_after(struct phase phase, uint64_t moment)
{
    const uint64_t whole = phase_moment(UINT64_MAX);
    return ((phase_moment(moment) - phase.moment) & whole) > whole / 2;
}

/* False if the ring no longer reaches back that far. */
static bool find_phase(const struct thread *slot, uint64_t moment, struct phase *found)
{
    uint32_t count = atomic_load_explicit(&slot->phase_count, memory_order_acquire);
    uint32_t kept = MIN(count, THREAD_PHASES - RING_MARGIN), oldest = count - kept;
    if (!count || is_after(slot->phases[oldest % THREAD_PHASES], moment)) {
        *found = (struct phase){.activity = RUNNING, .site = slot->created};
        return kept == count;
    }
    uint32_t low = 0, high = kept;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(is_after(slot->phases[(oldest + middle) % THREAD_PHASES], moment) ? &high : &low) =
            middle;
    }
    *found = slot->phases[(oldest + low) % THREAD_PHASES];
    return found->activity < ACTIVITIES;
}

static double chance_at_work(const struct watched_thread *thread, uint64_t moment)
{
    struct phase phase;
    if (moment < thread->slot->started || (thread->ended && moment > thread->ended))
        return 0;
    if (!find_phase(thread->slot, moment, &phase))
        return thread->working;
    return phase.activity == RUNNING ? thread->working_unless_waiting : 0;
}

static void add_company(const struct recording *recording, const struct watched_thread *self,
                        const struct sample *sample, struct stack_total *total)
{
    int stride = recording->threads.count / THREADS_ASKED + 1;
    double others = 0, alone = 1;
    for (int i = total->count % stride; i < recording->threads.count; i += stride) {
        const struct watched_thread *other = recording->threads.items[i];
        double chance = other == self ? 0 : chance_at_work(other, sample->moment);
        others += chance * stride;
        alone *= 1 - chance;
    }
    total->parallel_ns += (1 + others) * (double)sample->ns;
    total->serial_ns += alone * (double)sample->ns;
}

static struct stack_total *total_for(struct recording *recording, struct stack_total *key)
{
    size_t size = offsetof(struct stack_total, frames) + key->depth * sizeof(struct code);
    struct stack_total *total = map_get_bytes(&recording->stack_of_key, key, size);
    if (total)
        return total;
    if (recording->stacks.count >= MAX_STACKS && key->depth > SHALLOW_FRAMES) {
        key->depth = SHALLOW_FRAMES;
        return total_for(recording, key);
    }
    total = arena_new(recording->arena, struct stack_total);
    *total = *key;
    *map_at_bytes(recording->arena, &recording->stack_of_key, total, size) = total;
    list_push(recording->arena, recording->stacks, total);
    return total;
}

/* Lines compete for the entries: a hit raises the holder's score and a rival lowers it, so a line
   that is stored to again and again outlasts the many of an array that is swept. */
static struct watched_line *line_for(struct recording *recording, struct watched_process *process,
                                     uint64_t address)
{
    address -= address % CACHE_LINE;
    struct watched_line *line =
        &recording->lines[(address * 0x9e3779b97f4a7c15 >> 40) % WATCHED_LINES];
    if (line->process != process || line->address != address) {
        if (--line->score > 0)
            return NULL;
        *line = (struct watched_line){.process = process, .address = address};
    }
    line->score += 2;
    return line;
}

static void add_store(struct recording *recording, const struct watched_thread *thread,
                      const struct sample *sample, const struct decoded *decoded,
                      struct image *image)
{
    uint64_t address = decoded->offset;
    address += decoded->base == NO_REGISTER ? 0 : sample->registers[decoded->base];
    address +=
        decoded->index == NO_REGISTER ? 0 : sample->registers[decoded->index] * decoded->scale;
    struct watched_line *line = line_for(recording, thread->process, address);
    if (!line)
        return;
    struct line_store *store = line->stores, *end = line->stores + line->store_count;
    while (store < end && (store->lane != thread->lane || store->code.image != image ||
                           store->code.address != decoded->store_at))
        store++;
    if (store == line->stores + LINE_STORES)
        return;
    if (store == end) {
        *store = (struct line_store){
            .lane = thread->lane, .code = {image, decoded->store_at}, .first = sample->moment};
        line->store_count++;
    }
    uint64_t bytes = decoded->size < CACHE_LINE ? (1ULL << decoded->size) - 1 : UINT64_MAX;
    store->bytes |= bytes << address % CACHE_LINE;
    store->first = MIN(store->first, sample->moment);
    store->last = MAX(store->last, sample->moment);
    store->count++;
}

static void collect(struct recording *recording, const struct sample *sample, bool faults)
{
    struct watched_thread *thread = thread_of_sample(recording, sample);
    if (!thread || (thread->slot->timed && !sample->from_timer) ||
        paused_at(&recording->shared->pauses[thread->slot->process % MAX_PROCESSES],
                  sample->moment))
        return;
    struct phase phase;
    bool known = find_phase(thread->slot, sample->moment, &phase);
    struct stack_total key = {.lane = thread->lane,
                              .after = known ? phase.site : ANY_SITE,
                              .activity = known ? phase.activity : RUNNING};
    struct frame_registers registers[MAX_FRAMES];
    key.depth = unwind(recording, thread, sample, key.frames, registers);

    struct code leaf = key.frames[0];
    const struct decoded *decoded =
        leaf.image && key.activity == RUNNING ? decode_around(recording->arena, leaf) : NULL;
    key.kernel = !faults && decoded && decoded->follows_system_call ? KERNEL_CALL
                 : faults || (decoded && sample->in_kernel)         ? KERNEL_FAULT
                                                                    : KERNEL_NONE;
    if (decoded && !key.kernel) {
        if (decoded->spins) {
            key.activity = WAIT_SPIN;
            thread->spun_ns += known ? sample->ns : 0; /* or it may be inside a counted wait */
        } else if (decoded->stores) {
            add_store(recording, thread, sample, decoded, leaf.image);
        }
    }
    if (key.activity == RUNNING)
        loops_sample(recording, thread, sample, registers, &key);
    struct stack_total *total = total_for(recording, &key);
    add_company(recording, thread, sample, total);
    total->count++;
    total->ns += (double)sample->ns;
}

void collect_sample(struct recording *recording, const struct sample *sample)
{
    collect(recording, sample, false);
}

void collect_faults(struct recording *recording, const struct sample *sample)
{
    collect(recording, sample, true);
}

void collect_timer_samples(struct recording *recording)
{
    struct shared *shared = recording->shared;
    for (int i = 0; i < QUEUED_SAMPLES; i++)
        if (shared->sample_lives[i] == LIFE_ENDED) {
            shared->samples[i].from_timer = true;
            collect_sample(recording, &shared->samples[i]);
            shared->sample_lives[i] = LIFE_FREE;
        }
}
