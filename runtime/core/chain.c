/* In C++ the return address of a wrapped call often lies in libstdc++ or its headers, and says
   nothing of the user's line. A chain is a few return addresses, kept in a table whose entry then
   stands in for the caller. */
#include "runtime/core/internal.h"

#include <string.h>
#include <unwind.h>

#pragma weak _Unwind_Backtrace
#pragma weak _Unwind_GetIP

enum { CHAINS = 2048, PROBES = 16, LARGEST_FRAME = 1024 };

struct chain {
    _Atomic uint64_t hash;
    uint64_t addresses[SITE_FRAMES];
};

static struct chain chains[CHAINS];

static const void *chain_for(const uint64_t *addresses)
{
    uint64_t hash = 0;
    for (int i = 0; i < SITE_FRAMES; i++)
        hash = (hash ^ addresses[i]) * 0x9e3779b97f4a7c15;
    hash |= 1;
    for (int probe = 0; probe < PROBES; probe++) {
        struct chain *chain = &chains[((hash >> 32) + probe) % CHAINS];
        uint64_t found = chain->hash;
        if (!found && atomic_compare_exchange_strong(&chain->hash, &found, 2)) {
            memcpy(chain->addresses, addresses, sizeof chain->addresses);
            chain->hash = found = hash;
        }
        if (found == hash)
            return chain;
    }
    return (const void *)addresses[0];
}

void chain_expand(const void *caller, uint64_t addresses[SITE_FRAMES])
{
    if ((uintptr_t)caller - (uintptr_t)chains < sizeof chains)
        memcpy(addresses, ((const struct chain *)caller)->addresses, sizeof chains->addresses);
    else
        addresses[0] = (uintptr_t)caller;
}

struct walk {
    uint64_t addresses[SITE_FRAMES];
    int count;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct walk *walk = data;
    uint64_t address = _Unwind_GetIP(context);
    if (walk->count || address == walk->addresses[0])
        walk->addresses[walk->count++] = address;
    return walk->count < SITE_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

const void *chain_by_unwinding(const void *caller)
{
    struct walk walk = {{(uintptr_t)caller}, 0};
    if (!_Unwind_Backtrace || !this_thread)
        return caller;
    _Unwind_Backtrace(add_frame, &walk);
    return chain_for(walk.addresses);
}

const void *chain_by_frame_pointers(void *const *frame)
{
    uint64_t addresses[SITE_FRAMES] = {0};
    for (int i = 0; i < SITE_FRAMES; i++) {
        addresses[i] = (uintptr_t)frame[1];
        uintptr_t size = (uintptr_t)frame[0] - (uintptr_t)frame;
        if (!size || size > LARGEST_FRAME || size % 16)
            break;
        frame = frame[0];
    }
    return chain_for(addresses);
}
