/* Sharpens a picture, finds its edges, and maps its tones. */
typedef struct {
    int width, height;
    float *pixels;
} image;

static inline float at(const image *p, int x, int y)
{
    return p->pixels[y * p->width + x];
}

static inline void mix(image *out, const image *other, float weight)
{
    int count = out->width * out->height;
    for (int i = 0; i < count; i++)
        out->pixels[i] += weight * (out->pixels[i] - other->pixels[i]);
}

void blur(image *out, image *scratch, const image *in);
void find_edges(image *out, const image *in);
float curve(float level);
void map_tones(image *picture);
long count_above(const image *picture, float level);
