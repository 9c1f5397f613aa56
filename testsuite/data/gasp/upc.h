/* Just enough of UPC to compile upcalls.upc as C. Threads are processes that map one file, in which
   words are dealt out to the threads in turn. program.c has the definitions. */
#include <stddef.h>

#define shared
#define strict volatile
#define THREADS 3
#define upc_barrier meet()

extern int MYTHREAD;
void meet(void);
void *upc_all_alloc(size_t blocks, size_t bytes);
size_t upc_threadof(void *pointer);
size_t upc_addrfield(void *pointer);
