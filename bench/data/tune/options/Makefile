CFLAGS = -O2

app: main.o random.o paths.o lattice.o
	$(CC) $(CFLAGS) $^ -o $@ -lm
