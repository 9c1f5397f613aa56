FFLAGS = -O2

app: levels.o smoothing.o transfer.o main.o
	$(FC) $(FFLAGS) $^ -o $@

%.o: %.f90
	$(FC) $(FFLAGS) -c $<

smoothing.o transfer.o: levels.o
main.o: smoothing.o transfer.o
