struct node {
    struct node *next;
    int weight;
};
int length;

int weigh(const struct node *list)
{
    int total = 0;
    for (; list; list = list->next) /* first: vec-trip-count "not known when it starts" forbid: vec-dependence */
        total += list->weight;
    return total;
}

int halve(unsigned value)
{
    int steps = 0;
    do { /* first: vec-trip-count */
        value = value % 2 ? 3 * value + 1 : value / 2;
        steps++;
    } while (value != 1);
    return steps;
}

void negate(int *value)
{
    for (int i = 0; i < length; i++) /* first: vec-trip-count "copy 'length'" */
        value[i] = -value[i];
}

/* A store of a float cannot change an int. */
void negate_floats(float *value)
{
    for (int i = 0; i < length; i++) /* forbid: vec- */
        value[i] = -value[i];
}

struct buffer {
    char *start;
};

/* The pointer in memory is the bound here, and no address. */
void move_up(struct buffer *buffer, char *to, int used)
{
    const char *from = buffer->start + used;
    while (from > buffer->start) /* first: vec-trip-count "'buffer->start'" forbid: vec-alias */
        *--to = *--from;
}

int skip_spaces(const char *text)
{
    int at = -1;
    do /* first: vec-trip-count loop: .column == 5; */
    {
        at++;
    } while (text[at] == ' ');
    while (text[at] == '\t') /* loop: .column == 5; */
        at++;
    return at;
}
