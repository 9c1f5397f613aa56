/* A library that makes clocks lie to one run of the unpatched program. Whatever then changes in its
   output is a time or a date, even if it is so rounded that two honest runs print the same. */
#ifndef PARADVISE_FIX_WARP_H
#define PARADVISE_FIX_WARP_H

#define WARP_LIBRARY "warp.so"
/* Only programs in this folder are lied to, so shells and launchers keep time. */
#define WARP_FOLDER_VARIABLE "PARADVISE_WARP_FOLDER"

#endif
