/* Stands in for a libgomp that has a device: it runs each region where it is. */
#include <stddef.h>

void GOMP_offload_register_ver(unsigned version, const void *table, int type, const void *data) {}
int omp_get_num_devices(void) { return 1; }
int omp_get_default_device(void) { return 0; }
static const void *entered;
void GOMP_target_enter_exit_data(int device, size_t count, void **addresses) { entered = *addresses; }
int omp_target_is_present(const void *address, int device) { return address == entered; }
void GOMP_target_update_ext(void) {}

void GOMP_target_ext(int device, void (*body)(void *), size_t count, void **addresses)
{
    body(addresses);
}

__attribute__((constructor)) static void load(void) { GOMP_offload_register_ver(0, NULL, 0, NULL); }
