/* SPDX-License-Identifier: MIT

   The GASP 1.5 tool interface. UPC compilers number their events differently, so this file is
   compiled with the program, against that compiler's own headers. It only translates; without
   `paradvise run` there is no runtime to tell, and events are dropped. */
#include <gasp.h>
#include <gasp_upc.h>

#include "paradvise_gasp.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* The last tag serves all the events for which there is no other. */
enum { USER_TAGS = (GASP_UPC_USEREVT_END) - (GASP_UPC_USEREVT_START) + 1 };

struct _gasp_context_S {
    int on;
    int busy; /* the adapter's own UPC code is running, and its events are not the program's */
    struct paradvise_upc upc;
    struct paradvise_gasp_thread *thread; /* null if nothing is recorded */
    __typeof__(&paradvise_gasp_notify) notify;
    int user_event_count;
    char *user_events[USER_TAGS];
};

/* Null if the runtime is not loaded. */
#define RUNTIME(function) ((__typeof__(&function))dlsym(dlopen(NULL, RTLD_LAZY), #function))

gasp_context_t gasp_init(gasp_model_t model, int *argc, char ***argv)
{
    (void)argc, (void)argv;
    gasp_context_t context = calloc(1, sizeof *context);
    if (!context)
        return NULL;
    context->on = 1;
    if (model != GASP_MODEL_UPC)
        return context;
    context->notify = RUNTIME(paradvise_gasp_notify);
    if (context->notify)
        RUNTIME(paradvise_gasp_announce)();
    paradvise_upc_start(&context->upc);
    if (context->notify)
        context->thread = RUNTIME(paradvise_gasp_join)(&context->upc);
    return context;
}

int gasp_control(gasp_context_t context, int on)
{
    if (!context)
        return 1;
    int before = context->on;
    context->on = on;
    return before;
}

unsigned int gasp_create_event(gasp_context_t context, const char *name, const char *description)
{
    (void)description;
    if (!context || context->user_event_count == USER_TAGS - 1)
        return GASP_UPC_USEREVT_END;
    context->user_events[context->user_event_count] = strdup(name ? name : "(unnamed)");
    return (GASP_UPC_USEREVT_START) + context->user_event_count++;
}

/* Sets the event's kind and name, and returns the letters of its arguments. */
static const char *identify(gasp_context_t context, unsigned tag,
                            struct paradvise_gasp_event *event)
{
    switch (tag) {
#define EVENT(event_tag, event_name, event_kind, letters)                                          \
    case event_tag:                                                                                \
        event->name = event_name;                                                                  \
        event->kind = PARADVISE_GASP_##event_kind;                                                 \
        return letters;
#include "events.def"
    default:
        break;
    }
    unsigned index = tag - (GASP_UPC_USEREVT_START);
    if (index < USER_TAGS)
        event->name = index == USER_TAGS - 1 ? "(other events)" : context->user_events[index];
    event->kind = event->name ? PARADVISE_GASP_REGION : PARADVISE_GASP_UNKNOWN;
    return "";
}

/* The types come in the order of gasp_upc_reduction_t. */
static size_t element_size(unsigned type)
{
    static const size_t sizes[] = {1,
                                   1,
                                   sizeof(short),
                                   sizeof(short),
                                   sizeof(int),
                                   sizeof(int),
                                   sizeof(long),
                                   sizeof(long),
                                   sizeof(float),
                                   sizeof(double),
                                   sizeof(long double)};
    return type < sizeof sizes / sizeof *sizes ? sizes[type] : 0;
}

static void read_pointer(gasp_context_t context, char letter, void *pointer,
                         struct paradvise_gasp_event *event)
{
    if (letter == 's') {
        event->name = pointer;
    } else if (letter == 'L' && pointer) {
        event->lock = paradvise_upc_lock_number(pointer);
    } else if (letter == 'P' && pointer) {
        event->peer = paradvise_upc_thread_of(pointer);
    } else if (letter == 'C' && pointer && event->peer == context->upc.thread) {
        event->peer = paradvise_upc_thread_of(pointer);
        event->kind = PARADVISE_GASP_GET;
    }
}

static void notify(gasp_context_t context, unsigned tag, gasp_evttype_t type, const char *file,
                   int line, va_list arguments, const void *caller)
{
    if (!context || !context->thread || context->busy)
        return;
    context->busy = 1;
    struct paradvise_gasp_event event = {.begins = type != GASP_END,
                                         .ends = type != GASP_START,
                                         .wanted = context->on,
                                         .file = file,
                                         .line = line,
                                         .peer = -1,
                                         .caller = caller};
    const char *letter = identify(context, tag, &event);
    for (; *letter && (event.begins || *letter == 's'); letter++)
        if (*letter == 'i')
            (void)va_arg(arguments, int);
        else if (*letter == 'z')
            (void)va_arg(arguments, size_t);
        else if (*letter == 'b')
            event.bytes = va_arg(arguments, size_t);
        else if (*letter == 'T')
            event.bytes *= element_size(va_arg(arguments, int));
        else
            read_pointer(context, *letter, va_arg(arguments, void *), &event);
    context->notify(context->thread, &event);
    context->busy = 0;
}

void gasp_event_notifyVA(gasp_context_t context, unsigned int tag, gasp_evttype_t type,
                         const char *file, int line, int column, va_list arguments)
{
    (void)column;
    notify(context, tag, type, file, line, arguments, __builtin_return_address(0));
}

void gasp_event_notify(gasp_context_t context, unsigned int tag, gasp_evttype_t type,
                       const char *file, int line, int column, ...)
{
    va_list arguments;
    va_start(arguments, column);
    notify(context, tag, type, file, line, arguments, __builtin_return_address(0));
    va_end(arguments);
}
