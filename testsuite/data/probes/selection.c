/* Only what has a mark may have a probe. */
static volatile int sink;

#pragma paradvise off
static void under_paradvise(void) { for (int i = 0; i < 2; i++) sink++; }
#pragma paradvise on
#pragma pupc off
static void under_pupc(void) { for (int i = 0; i < 2; i++) sink++; }
#pragma pupc on
#pragma cprof off
static void under_cprof(void) { for (int i = 0; i < 2; i++) sink++; }
#pragma cprof on
_Pragma("pshmem off")
static void under_pshmem(void) { for (int i = 0; i < 2; i++) sink++; }
_Pragma("pshmem on")
/* paradvise: off */
static void under_comment(void) { for (int i = 0; i < 2; i++) sink++; }
/* paradvise: on */
__attribute__((no_instrument_function))
static void with_attribute(void) { for (int i = 0; i < 2; i++) sink++; }

static void statements(void) /* calls: 1 */
{
#pragma paradvise off
    for (int i = 0; i < 2; i++) sink++;
#pragma paradvise on
#pragma pupc off
    for (int i = 0; i < 2; i++) sink++;
#pragma pupc on
    for (int i = 0; i < 3; i++) { /* trips: 1 3 3 3 */
#pragma cprof off
        for (int j = 0; j < 2; j++) sink++;
#pragma cprof on
    }
#pragma pshmem off
    for (int i = 0; i < 2; i++) sink++;
#pragma pshmem on
}

int main(void) /* calls: 1 */
{
    under_paradvise(), under_pupc(), under_cprof(), under_pshmem(), under_comment();
    with_attribute(), statements();
    return 0;
}
