/* What a run shows of a device, from the sites that its adapters count. */
#ifndef PARADVISE_TRANSFER_RUN_H
#define PARADVISE_TRANSFER_RUN_H

#include "model/report.h"

/* Lines that copy again and again, and calls that wait for the device after every small step. */
void transfers_check_run(struct report *report);

/* Target regions that ran on the host although the program did not ask for that. */
void fallbacks_check_run(struct report *report);

#endif
