/* Another library's header, whose names look like those of the C library. */
#pragma GCC system_header
void parity_update(int);
double sem_score(double);
double erand48(unsigned short *);
void unreachable(int);
