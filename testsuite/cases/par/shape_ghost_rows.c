// Copying numbers between the rows of one plane does not make any two rows overlap.
void wrap(double ***box, int planes, int rows, int cols)
{
    for (int p = 0; p < planes; p++) // loop: .parallel == "assuming";
        for (int c = 0; c < cols; c++) {
            box[p][0][c] = box[p][rows][c];
            box[p][rows + 1][c] = box[p][1][c];
        }
}
