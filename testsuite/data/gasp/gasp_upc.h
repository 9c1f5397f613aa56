/* Stands in for a UPC compiler's header. Events are numbered in GNU UPC's ranges, or with
   -DBERKELEY in Berkeley UPC's, which has no event for a whole barrier and no brackets in its
   macros. */
#ifdef BERKELEY
#define SYSTEM_EVENTS 1000
#define GASP_UPC_USEREVT_START 100
#define GASP_UPC_USEREVT_END 999
#else
#define SYSTEM_EVENTS 0
#define GASP_UPC_USEREVT_START 1000
#define GASP_UPC_USEREVT_END 1999
#define GASP_UPC_BARRIER 9
#endif

#define GASP_C_FUNC SYSTEM_EVENTS + 1
#define GASP_UPC_COLLECTIVE_EXIT SYSTEM_EVENTS + 5
#define GASP_UPC_NOTIFY SYSTEM_EVENTS + 7
#define GASP_UPC_WAIT SYSTEM_EVENTS + 8
#define GASP_UPC_LOCK SYSTEM_EVENTS + 19
#define GASP_UPC_UNLOCK SYSTEM_EVENTS + 21
#define GASP_UPC_MEMCPY SYSTEM_EVENTS + 22
#define GASP_UPC_MEMGET SYSTEM_EVENTS + 23
#define GASP_UPC_GET SYSTEM_EVENTS + 26
#define GASP_UPC_PUT SYSTEM_EVENTS + 27
#define GASP_UPC_ALL_REDUCE SYSTEM_EVENTS + 42
