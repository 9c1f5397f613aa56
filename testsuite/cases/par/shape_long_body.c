// Hundreds of accesses, which differ only in constant subscripts, all stay in plane p.
double slope[40][40][40][6][6], stiff[40][40][40][2][6][6], state[40][40][40][6];
int size[3];
#define ALL6(F, r) F(r, 0) F(r, 1) F(r, 2) F(r, 3) F(r, 4) F(r, 5)
#define ALL36(F) ALL6(F, 0) ALL6(F, 1) ALL6(F, 2) ALL6(F, 3) ALL6(F, 4) ALL6(F, 5)
#define SLOPE(r, c) slope[x][p][y][r][c] = state[x][p][y][r] * state[x][p][y][c];
#define STIFF(r, c) stiff[x][p][y][0][r][c] = slope[x - 1][p][y][r][c] - slope[x][p][y][r][c]; \
                    stiff[x][p][y][1][r][c] = slope[x + 1][p][y][r][c] - slope[x][p][y][r][c];
void stiffness(void)
{
    for (int p = 0; p < size[1]; p++) // loop: .parallel | IN("yes", "assuming");
        for (int y = 0; y < size[2]; y++) {
            for (int x = 0; x < size[0]; x++) { ALL36(SLOPE) }
            for (int x = 1; x < size[0] - 1; x++) { ALL36(STIFF) }
        }
}
