struct body {
    double x, y, z, mass;
    char name[96];
};
struct point {
    double x, y, z, w;
};
long toll[512][512], padded[512][520], tiny[8][512];

double moment(const struct body *bodies, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++) // expect: mem-layout "16 of the 128 bytes" "'x', 'mass'"
        sum += bodies[i].x * bodies[i].mass;
    return sum;
}

double uses_most(const struct point *points, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++) // forbid: mem-layout
        sum += points[i].x * points[i].y + points[i].z;
    return sum;
}

void copies(struct body *restrict to, const struct body *from, int n)
{
    for (int i = 0; i < n; i++) // forbid: mem-layout
        if (from[i].mass > 0)
            to[i] = from[i];
}

long column(int town)
{
    long sum = 0;
    for (int from = 0; from < 512; from++) // expect: mem-layout "4096 bytes" "8 elements longer"
        sum += toll[from][town];
    for (int from = 0; from < 512; from++) // forbid: mem-layout
        sum += padded[from][town];
    for (int from = 0; from < 8; from++) // forbid: mem-layout
        sum += tiny[from][town];
    return sum;
}
