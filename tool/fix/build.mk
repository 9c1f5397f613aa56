# `paradvise fix` and `tune` are a program of its own, so that only they load libclang.
FIX_SOURCES := $(filter-out tool/fix/project/warp.c,$(wildcard tool/fix/*.c tool/fix/*/*.c))
LLVM_PREFIX ?= $(patsubst %/include/clang-c/Index.h,%,\
	$(lastword $(wildcard /usr/include/clang-c/Index.h /usr/lib/llvm-*/include/clang-c/Index.h)))
TARGETS += $(B)/lib/paradvise/paradvise-fix $(B)/lib/paradvise/warp.so

$(call for,tool/fix/): FLAGS += -isystem $(LLVM_PREFIX)/include

$(B)/lib/paradvise/warp.so: $(B)/obj/tool/fix/project/warp.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ -ldl -o $@
