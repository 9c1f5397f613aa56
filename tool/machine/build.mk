# The kernels are timed, so they are optimized whatever CFLAGS says.
TARGETS += $(B)/lib/paradvise/paradvise-machine

$(call for,tool/machine/): FLAGS += -fopenmp -Wno-missing-field-initializers
$(B)/obj/tool/machine/%.o: override CFLAGS += -O2

$(B)/lib/paradvise/paradvise-machine: $(call objects,$(wildcard tool/machine/*.c) \
		tool/common/machine_json.c model/machine.c)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp $^ -lhwloc -ljansson -lm -o $@
