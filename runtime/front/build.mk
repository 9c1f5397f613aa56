# The front is always built, so that a run can say when it met an MPI that has no adapter.
TARGETS += $(B)/lib/libparadvise-ranks.so
GENERATED += $(B)/gen/front_names.def $(B)/gen/mpi_wrappers.def $(B)/gen/shmem_wrappers.def

$(B)/lib/libparadvise-ranks.so: $(call objects,$(wildcard runtime/front/*.c)) $(RUNTIME)
	$(link_adapter)

$(B)/gen/%_names.def: runtime/front/generate.awk runtime/%/calls.table
	@mkdir -p $(@D)
	awk -v list=names -f $^ >$@

$(B)/gen/front_names.def: $(B)/gen/mpi_names.def $(B)/gen/shmem_names.def
	LC_ALL=C sort -t '(' -k 2 $^ >$@

$(B)/gen/%_wrappers.def: runtime/front/generate.awk runtime/%/calls.table
	@mkdir -p $(@D)
	awk -f $^ >$@

# Links an adapter with the flags $(1), and gives it the name under which the front looks for it:
# that of the library lib$(2)* that it needs.
define link_rank_adapter
@mkdir -p $(@D)
$(link_adapter) $(1)
ln -sf $(@F) $(@D)/libparadvise-for-$$(objdump -p $@ | awk '$$1 == "NEEDED" && $$2 ~ /^lib$(2)/ { print $$2; exit }')
endef
