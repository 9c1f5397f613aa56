FFLAGS = -O2

app: basin.o fluxes.o update.o main.o
	$(FC) $(FFLAGS) $^ -o $@

%.o: %.f90
	$(FC) $(FFLAGS) -c $<

fluxes.o update.o: basin.o
main.o: fluxes.o update.o
