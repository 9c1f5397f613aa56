CC = $(or $(GCC),gcc)
CFLAGS = -O2

wave: main.o advance.o damp.o
	$(CC) $^ -o $@
