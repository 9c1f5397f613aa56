bin_PROGRAMS = relax
relax_SOURCES = field.f90 sweep.f90
sweep.o: field.mod
field.mod: field.f90
	$(FC) -fsyntax-only field.f90
