struct image {
    unsigned char *pixel;
    int width;
};

void brighten(struct image *image, int count)
{
    for (int i = 0; i < count; i++) /* first: vec-alias "might change 'image->pixel'" "single byte" */
        image->pixel[i] += 16;
}

void total(int *sum, const int *value, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-alias "'*sum' might be part of 'value'" */
        *sum += value[i];
}

void brighten_through_a_copy(struct image *image, int count)
{
    unsigned char *pixel = image->pixel;
    for (int i = 0; i < count; i++) /* forbid: vec- */
        pixel[i] += 16;
}

void total_restricted(int *restrict sum, const int *value, int n)
{
    for (int i = 0; i < n; i++) /* forbid: vec- */
        *sum += value[i];
}
