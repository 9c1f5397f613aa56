CFLAGS = -O3
CXXFLAGS = -O3

program: main.o filter.o decay.o
	$(CXX) $(CXXFLAGS) $^ -o $@

decay.o: decay.f90
	$(FC) -O3 -c $<
