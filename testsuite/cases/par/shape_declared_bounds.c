// A dependence would need i to pass its declared bound, which a valid program never does.
double coef[2][20][20];
void setup(int n, int j)
{
    for (int i = 0; i < n; i++) { // loop: .parallel | IN("yes", "assuming");
        coef[0][i][j] = i;
        coef[1][i][j] = -i;
    }
}
