# An adapter for the OpenSHMEM of $(OSHCC), if there is one.
OSHCC ?= oshcc
SHMEM_LIBS := $(shell $(OSHCC) --showme:link 2>/dev/null)
SHMEM_FLAGS := $(patsubst -I%,-isystem %,$(shell $(OSHCC) --showme:compile 2>/dev/null))
$(call for,runtime/shmem/): FLAGS += $(SHMEM_FLAGS)
TARGETS += $(if $(SHMEM_LIBS),$(B)/lib/paradvise/libparadvise-shmem.so)

$(B)/lib/paradvise/libparadvise-shmem.so: $(call objects,runtime/shmem/adapter.c) $(RUNTIME)
	$(call link_rank_adapter,$(SHMEM_LIBS),.*shmem)
