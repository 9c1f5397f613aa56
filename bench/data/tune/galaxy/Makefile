CXXFLAGS = -O2

app: main.o forces.o measures.o
	$(CXX) $(CXXFLAGS) $^ -o $@
