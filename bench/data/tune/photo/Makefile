CFLAGS = -O2

app: main.o blur.o edges.o tone.o
	$(CC) $(CFLAGS) $^ -o $@ -lm
