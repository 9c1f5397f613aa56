CXXFLAGS = -O2

app: main.o model.o points.o
	$(CXX) $(CXXFLAGS) $^ -o $@
