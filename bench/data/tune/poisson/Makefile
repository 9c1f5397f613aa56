CFLAGS = -O2

app: main.o matrix.o vector.o solve.o
	$(CC) $(CFLAGS) $^ -o $@ -lm
