/* Says which libraries it finds, by weak references and by dlsym, before, between and after the
   modules that it is given. Each module is loaded, asked for its answer, and unloaded. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#define NAMES(X) X(MPI_Init) X(PMPI_Send) X(mpi_init_) X(shmem_init) X(GOMP_parallel) \
    X(GOMP_target_ext) X(omp_set_lock) X(clFinish)
#define DECLARE(name) void name(void) __attribute__((weak));
#define PROBE(name) \
    printf(" %d%d", name != NULL, dlsym(RTLD_DEFAULT, #name) != NULL); \
    printf("%d", dlerror() != NULL);
NAMES(DECLARE)

int answer(void)
{
    NAMES(PROBE)
    return putchar('\n');
}

int main(int argc, char **argv)
{
    for (int i = 1; answer() && i < argc; i++) {
        void *module = dlopen(argv[i], RTLD_NOW);
        printf("%d\n", module ? ((int (*)(void))dlsym(module, "answer"))() : -1);
        if (module)
            dlclose(module);
    }
}
