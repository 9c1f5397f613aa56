struct level {
    int n;
    double *u;
};
void smooth(struct level *level);
