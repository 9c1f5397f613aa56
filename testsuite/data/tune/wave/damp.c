double damp(double x)
{
    return x / (1 + x / (5 + x / (9 + x)));
}
