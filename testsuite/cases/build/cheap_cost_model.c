/* flags: -O2; */
void scale(float *out, const float *in, int n)
{
    for (int i = 0; i < n; i++) /* expect: build-vectorizer-off "-O2" forbid: vec- */
        out[i] = 2 * in[i];
}
