void send(volatile int *port, const int *word, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-volatile "'*port' is volatile" "written" */
        *port = word[i];
}

extern volatile float live_gain;

void amplify(float *sample, int n)
{
    const float gain = live_gain;
    for (int i = 0; i < n; i++) /* forbid: vec- */
        sample[i] *= gain;
}

void fenced(int *value, int n)
{
    for (int i = 0; i < n; i++) { /* first: vec-volatile "'asm'" */
        value[i] = i;
        __asm__ volatile("" ::: "memory");
    }
}
