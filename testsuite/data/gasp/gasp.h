/* Stands in for a UPC compiler's header: the tool interface of GASP 1.5. */
#include <stdarg.h>

#define GASP_VERSION 20060914

typedef enum { GASP_MODEL_UPC, GASP_MODEL_TITANIUM, GASP_MODEL_CAF, GASP_MODEL_MPI, GASP_MODEL_SHMEM } gasp_model_t;
typedef enum { GASP_START, GASP_END, GASP_ATOMIC } gasp_evttype_t;
typedef struct _gasp_context_S *gasp_context_t;

gasp_context_t gasp_init(gasp_model_t, int *, char ***);
void gasp_event_notify(gasp_context_t, unsigned, gasp_evttype_t, const char *, int, int, ...);
void gasp_event_notifyVA(gasp_context_t, unsigned, gasp_evttype_t, const char *, int, int, va_list);
int gasp_control(gasp_context_t, int);
unsigned gasp_create_event(gasp_context_t, const char *, const char *);
