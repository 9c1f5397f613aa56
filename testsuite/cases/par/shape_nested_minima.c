// A bound made of nested minima, as tiled and generated code has.
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
double cell[512][512];
void corner(int rows, int cols, int depth, int limit)
{
    for (int r = 0; r <= LEAST(LEAST(LEAST(rows - 1, cols - 1), depth - 1), limit - 1); r++) // loop: .parallel == "yes";
        for (int c = 0; c < 512; c++)
            cell[r][c] = r * 0.5 + c;
}
