#include "model/thread_state.h"

#include "model/record.h"

static const struct clash {
    unsigned use;
    enum obligation_kind kind;
    const char *evidence;
} clashes[] = {
    {USE_READS_ERRNO, OBLIGATION_ERRNO_UNREAD, "errno is read here"},
    {USE_SETS_LOCALE, OBLIGATION_ONE_LOCALE, "the locale of one thread is set here"},
    {USE_SETS_CTYPE, OBLIGATION_ONE_LOCALE, "the character classes of one thread are set here"},
    {USE_READS_FLAGS, OBLIGATION_FLAGS_UNREAD,
     "the floating-point flags of one thread are read here"},
    {USE_SETS_MODES, OBLIGATION_ONE_MODE, "a floating-point mode of one thread is set here"},
    {USE_SETS_TRAPS, OBLIGATION_ONE_MODE, "the floating-point traps of one thread are set here"},
    {USE_FORKS, OBLIGATION_NO_FORK, "the program forks here, and libgomp hangs in such a child"},
    {USE_JUMPS, OBLIGATION_NO_JUMP, "this jump may come from a signal handler"},
    {USE_MASKS_SIGNALS, OBLIGATION_ONE_MASK, "the signal mask of one thread is set here"},
    {USE_LIMITS, OBLIGATION_THREADS_ALLOWED, "the program limits itself here"},
    {USE_CANCELS, OBLIGATION_NO_CANCEL, "a thread lets itself be cancelled at any time here"},
    {USE_THREAD_DATA, OBLIGATION_ANY_COPY, NULL},
};

unsigned state_notes_uses(const state_notes *notes)
{
    unsigned uses = 0;
    list_each (note, *notes)
        uses |= (unsigned)note->use;
    return uses;
}

void state_notes_add(struct arena *arena, state_notes *notes, unsigned uses, struct place place)
{
    for (uses &= ~state_notes_uses(notes); uses; uses &= uses - 1)
        list_push(arena, *notes, (struct state_note){(int)(uses & -uses), place});
}

/* False if it was there already. */
static bool add_obligation(struct arena *arena, obligation_list *list, const struct clash *clash)
{
    int before = list->count;
    list->capacity = list->count; /* a loop and its findings may share the items */
    obligation_add(arena, list, (struct obligation){.kind = clash->kind});
    return list->count > before;
}

static void oblige_for(struct arena *arena, struct record *record, const struct clash *clash,
                       struct place place)
{
    list_each (loop, record->loops) {
        if (!((unsigned)loop->clashes & clash->use) ||
            (loop->parallel != PARALLEL_YES && loop->parallel != PARALLEL_ASSUMING &&
             !loop->suppositions.count))
            continue;
        add_obligation(arena, &loop->obligations, clash);
        loop->parallel = loop->suppositions.count ? loop->parallel : PARALLEL_ASSUMING;
    }
    list_each (finding, record->findings)
        if ((unsigned)(*finding)->clashes & clash->use &&
            add_obligation(arena, &(*finding)->obligations, clash) && clash->evidence && place.file)
            finding_note(arena, *finding, place, "%s", clash->evidence);
}

void state_oblige(struct arena *arena, struct record *record, const state_notes *program)
{
    unsigned idle = state_notes_uses(program) & USE_HANDLES_SIGNALS ? 0 : USE_JUMPS;
    for (const struct clash *clash = clashes; clash < clashes + COUNT_OF(clashes); clash++)
        list_each (note, *program)
            if ((unsigned)note->use & clash->use & ~idle)
                oblige_for(arena, record, clash, note->place);
}
