# libparadvise.so is every source in runtime/. An adapter in a folder below has a build.mk that
# either adds to RUNTIME_SOURCES, or builds $(B)/lib/libparadvise-NAME.so with $(link_adapter).
# `paradvise run` preloads every library so named.
RUNTIME := $(B)/lib/libparadvise.so
RUNTIME_SOURCES := $(wildcard runtime/*.c)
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
