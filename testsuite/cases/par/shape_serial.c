// Loops that are serial whatever their calls do, beside ones that only look so.
struct node {
    struct node *next;
};
struct cursor {
    int at, end;
};
void visit(void *);
int size(void), count;
volatile int port;

void serial(struct node *node, struct cursor *cursor, char *text, double *x, int n)
{
    for (; node; node = node->next) // loop: .parallel == "no" and (.reason | contains("'node'"));
        visit(node);
    for (int i = 0; text[i]; i++) // loop: .parallel == "no" and (.reason | contains("'text[i]'"));
        x[i] = 0;
    while (cursor->at < cursor->end) // loop: .parallel == "no";
        x[cursor->at++] = 0;
    for (int i = 0; i < n; i++) // loop: .parallel == "no" and (.reason | contains("volatile"));
        port = i;
    for (int i = 1; i < n; i++) { // loop: .parallel == "no" and (.reason | contains("x[i - 1]"));
        x[i] = x[i - 1] * 2;
        visit(0);
    }
}

void undecided(struct cursor *cursor, int *counts, double *x, int n)
{
    for (int i = 0; i < size(); i++) // loop: .parallel == "unknown";
        x[i] = 0;
    for (count = 0; count < n; count++) // loop: .parallel == "unknown";
        counts[count] = 0;
    for (int i = 0; i < n; i++) { // loop: .parallel == "unknown";
        visit(cursor);
        cursor->at = cursor->at * 3 + i;
    }
    for (int i = 0; i < n; i++) { // loop: .parallel == "yes";
        x[i] = i;
        __asm__ volatile("" ::: "memory");
    }
    for (int i = 0; i < n; i++) { // loop: .parallel == "unknown";
        x[i] = i;
        __asm__ volatile("nop");
    }
}
