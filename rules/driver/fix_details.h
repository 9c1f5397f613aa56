/* What `paradvise fix` needs to know before it rewrites a loop. Under the plugin option `details`
   it goes into the details of the loop's entry, and tool/fix/remedies/evidence.c reads it back:

     opaque       REASON                           the rest is missing, so nothing may move
     access       LINE COLUMN WRITES OBJECT FIXED  accesses and objects are numbered from 0
     dependence   SOURCE SINK CARRIED              two accesses that may touch the same bytes
     assumption   OBJECT OBJECT TEXT               without it, the two have more dependences
     scalar       VECTORIZABLE NAME                a variable that the loop carries
     interchange  LINE COLUMN                      an inner loop that it can and should change
   places with

   Only the `fix` of the same release reads them, so they are no stable format. */
#ifndef PARADVISE_FIX_DETAILS_H
#define PARADVISE_FIX_DETAILS_H

struct unit_check;
void fix_details_add(struct unit_check *check);

#endif
