int tiny(int value)
{
    return value * 3 + 1;
}
