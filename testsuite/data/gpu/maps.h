enum { TO = 1, FROM = 2, TOFROM = 3 };
void map_section(int direction, const void *first, const void *end);
void map_close(void);
int map_open(void);
