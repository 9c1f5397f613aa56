# libparadvise.so is the folders below. An adapter with needs of its own has a build.mk that either
# adds to RUNTIME_SOURCES, or builds $(B)/lib/libparadvise-NAME.so with $(link_adapter).
# `paradvise run` preloads every library so named.
RUNTIME := $(B)/lib/libparadvise.so
RUNTIME_SOURCES := $(wildcard $(patsubst %,runtime/%/*.c,abi core pthreads ranks device openmp))
RUNTIME_LDFLAGS := -shared -pthread -Wl,-z,now,-z,defs,-z,nodelete,-Bsymbolic
TARGETS += $(RUNTIME)

# Exceptions and cancellation unwind through the wrappers.
RUNTIME_FLAGS := -fasynchronous-unwind-tables -ftls-model=initial-exec -fno-plt
$(call for,runtime/): FLAGS += $(RUNTIME_FLAGS)

link_adapter = $(CC) $(CFLAGS) $(LDFLAGS) $(RUNTIME_LDFLAGS) $^ -o $@

-include $(wildcard runtime/*/build.mk)

$(RUNTIME): runtime/versions.map $(call objects,$(RUNTIME_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(RUNTIME_LDFLAGS) -Wl,-soname,$(@F),--version-script,$< \
		$(filter %.o,$^) -ldl -lrt -o $@
