void fill(float *, int, int), rows(float *, int, int, int);
static float a[4000];
int main(void)
{
    fill(a, 1000, 0);
    fill(a, 1000, 2);
    rows(a, 40, 90, 100);
}
