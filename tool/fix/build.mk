# `paradvise fix` is a program of its own, so that only it loads libclang.
FIX_SOURCES := $(wildcard tool/fix/*.c tool/fix/*/*.c) tool/common/console.c \
	tool/common/installed.c tool/common/workers.c tool/report/binary.c
LLVM_PREFIX ?= $(patsubst %/include/clang-c/Index.h,%,\
	$(lastword $(wildcard /usr/include/clang-c/Index.h /usr/lib/llvm-*/include/clang-c/Index.h)))
TARGETS += $(B)/lib/paradvise/paradvise-fix

$(call for,tool/fix/): FLAGS += -isystem $(LLVM_PREFIX)/include

$(B)/lib/paradvise/paradvise-fix: $(call objects,$(FIX_SOURCES)) $(RULES_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -L$(LLVM_PREFIX)/lib -lclang -lelf -ljansson -lglib-2.0 \
		$(RULES_LIBS) -o $@
