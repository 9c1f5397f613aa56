# An adapter for each MPI that pkg-config knows, of those in MPI_PACKAGES.
MPI_PACKAGES ?= ompi-c mpich
MPI_FOUND := $(foreach name,$(MPI_PACKAGES),$(shell pkg-config --exists $(name) 2>/dev/null && echo $(name)))
MPI_SOURCES := $(wildcard runtime/mpi/*.c)
MPI_FLAGS := $(call system_includes,$(firstword $(MPI_FOUND)))
$(B)/lint/runtime/mpi/% $(B)/lint/examples/mpi/%: FLAGS += $(MPI_FLAGS)

define mpi_adapter
TARGETS += $(B)/lib/paradvise/libparadvise-mpi-$(1).so

$(B)/obj/$(1)/%.o: FLAGS += $(call system_includes,$(1)) $(RUNTIME_FLAGS) -flto
$(B)/obj/$(1)/%.o: runtime/mpi/%.c | $$(GENERATED)
	@mkdir -p $$(@D)
	$$(CC) $$(C_DIALECT) $$(FLAGS) $$(CPPFLAGS) $$(CFLAGS) -MMD -MP -c $$< -o $$@

$(B)/lib/paradvise/libparadvise-mpi-$(1).so: $(MPI_SOURCES:runtime/mpi/%.c=$(B)/obj/$(1)/%.o) $(RUNTIME)
	$$(call link_rank_adapter,$$(shell pkg-config --libs $(1)) -flto=auto,mpi)
endef
$(foreach name,$(MPI_FOUND),$(eval $(call mpi_adapter,$(name))))
