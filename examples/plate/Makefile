CFLAGS = -O2

plate: main.o plate.o material.o
	$(CC) $(CFLAGS) $^ -o $@
