/* SPDX-License-Identifier: MIT

   Named regions, pausing and resuming, for a program that runs under `paradvise run`. There is
   nothing to link: without the runtime each call only tests a pointer. Any thread may call them. */
#ifndef PARADVISE_H
#define PARADVISE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Private. `noplt` keeps the linker from settling them in a program that is not PIE. */
#if defined __has_attribute && !defined __clang__
#define PARADVISE_IF_LOADED __attribute__((__weak__, __visibility__("default"), __noplt__))
#else
#define PARADVISE_IF_LOADED __attribute__((__weak__, __visibility__("default")))
#endif
#define PARADVISE_INLINE                                                                           \
    static __inline__ __attribute__((__always_inline__, __no_instrument_function__))
PARADVISE_IF_LOADED void paradvise_runtime_begin(const char *name);
PARADVISE_IF_LOADED void paradvise_runtime_end(const char *name);
PARADVISE_IF_LOADED void paradvise_runtime_pause(int pause);

/* A region is counted and timed, from its beginning to the same thread's end of the same name.
   Regions may nest or overlap. The name is copied. */
PARADVISE_INLINE void paradvise_region_begin(const char *name)
{
    if (paradvise_runtime_begin)
        paradvise_runtime_begin(name);
}

PARADVISE_INLINE void paradvise_region_end(const char *name)
{
    if (paradvise_runtime_end)
        paradvise_runtime_end(name);
}

/* Leaves what the whole process does, until it resumes, out of the counts and the advice. */
PARADVISE_INLINE void paradvise_pause(void)
{
    if (paradvise_runtime_pause)
        paradvise_runtime_pause(1);
}

PARADVISE_INLINE void paradvise_resume(void)
{
    if (paradvise_runtime_pause)
        paradvise_runtime_pause(0);
}

#undef PARADVISE_IF_LOADED
#undef PARADVISE_INLINE

#ifdef __cplusplus
}
#endif

#endif
