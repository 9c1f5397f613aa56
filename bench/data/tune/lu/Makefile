FFLAGS = -O2

app: main.o factor.o product.o blas.o
	$(FC) $(FFLAGS) $^ -o $@
