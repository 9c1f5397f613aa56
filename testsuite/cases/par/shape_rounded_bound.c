// A bound that is rounded down through a condition, as tiled and generated code has.
#define FLOOR_DIV(a, b) ((a) * (b) < 0 ? -((-(a) + (b) - 1) / (b)) : (a) / (b))
double level[4096][32];
void bands(int n)
{
    for (int b = 0; b <= FLOOR_DIV(n - 1, 32); b++) // loop: .parallel == "yes";
        for (int i = 0; i < 32; i++)
            level[b][i] = b + 0.5 * i;
}
