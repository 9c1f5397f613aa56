# `paradvise fix` is a program of its own, so that only it loads libclang.
FIX_SOURCES := $(wildcard tool/fix/*.c tool/fix/*/*.c)
LLVM_PREFIX ?= $(patsubst %/include/clang-c/Index.h,%,\
	$(lastword $(wildcard /usr/include/clang-c/Index.h /usr/lib/llvm-*/include/clang-c/Index.h)))
TARGETS += $(B)/lib/paradvise/paradvise-fix

$(call for,tool/fix/): FLAGS += -isystem $(LLVM_PREFIX)/include
