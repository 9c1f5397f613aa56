# The front is always built, so that a run can say when it met an MPI that has no adapter.
TARGETS += $(B)/lib/libparadvise-ranks.so
GENERATED += $(foreach model,mpi shmem,$(B)/gen/$(model)_names.def $(B)/gen/$(model)_wrappers.def)

$(B)/lib/libparadvise-ranks.so: $(call objects,runtime/front/front.c) $(RUNTIME)
	$(link_adapter)

$(B)/gen/%_names.def: runtime/front/generate.awk runtime/%/calls.table
	@mkdir -p $(@D)
	awk -v list=names -f $^ >$@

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
