# Builds a tree that works in place under build/. Each component's rules are in its build.mk.
#
#   make [GCC=gcc-11]     the command, the runtime, and the plugin for that GCC
#   make demo             set up, build, and tune an example project
#   make check [T=vec]    set up, build, and run the tests (whose names hold T)
#   make bench [T=tsvc]   set up, build, and run the benchmarks (whose names hold T)
#   make lint             formatting, clang-tidy, shellcheck, warnings as errors, and one-way includes
#   make install, uninstall, deb

VERSION := 0.2.0
GCC ?= gcc
B ?= build
JOBS ?= $(shell nproc)

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
C_DIALECT := -std=c11 -D_GNU_SOURCE
# FLAGS is what a file needs in order to compile. A build.mk extends it for a folder or a file,
# with the targets that $(call for,PATH) names.
FLAGS = -I. -I$(B)/gen -Wall -Wextra -fPIC -fvisibility=hidden -DPARADVISE_VERSION='"$(VERSION)"'
for = $(B)/obj/$(1)% $(B)/lint/$(1)%
objects = $(patsubst %.c,$(B)/obj/%.o,$(1))
system_includes = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(1) 2>/dev/null))
# Replaces the file $(1) with $(1).new only if they differ, so that nothing is rebuilt in vain.
update = cmp -s $(1).new $(1) && rm $(1).new || mv $(1).new $(1)

.PHONY: all demo check bench lint format clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:
all:

# A build.mk adds its products to TARGETS, and headers that it generates to GENERATED.
include rules/build.mk
include $(filter-out rules/build.mk,$(wildcard */build.mk))

all: $(TARGETS)

$(B)/obj/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(C_DIALECT) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

-include $(shell find $(B) -name corpus -prune -o -name '*.d' -print 2>/dev/null)

export GCC B

demo:
	@scripts/packages build
	@$(MAKE) -s -j$(JOBS) all
	@examples/demo

check:
	@scripts/packages build test
	@$(MAKE) -s -j$(JOBS) all test-programs
	@testsuite/run $(T)

bench:
	@scripts/packages build test bench
	@$(MAKE) -s -j$(JOBS) all test-programs
	@bench/run $(T)

# Programs under testsuite/cases and testsuite/whole, and in folders named data, are inputs: often faulty on purpose.
PRODUCT := base runtime model analysis rules plugin tool
CODE := $(shell find $(wildcard $(PRODUCT) testsuite bench examples) \
	\( -path testsuite/cases -o -path testsuite/whole -o -name data \) -prune -o \
	\( -name '*.[ch]' -o -name '*.cc' -o -name '*.cpp' \) -print)
SCRIPTS = $(shell grep -rlE '^\#(!/usr/bin/env bash|!/bin/sh| shellcheck shell=)' \
	$(wildcard .ci scripts testsuite bench examples packaging))
dialect = $(if $(filter %.c,$<),$(C_DIALECT),-std=gnu++17)

lint:
	@clang-format --dry-run --Werror $(CODE)
	@scripts/layers
	@$(MAKE) -s -k -j$(JOBS) $(patsubst %,$(B)/lint/%.ok,$(filter-out %.h,$(CODE))) \
		$(patsubst %,$(B)/lint/%.shell,$(SCRIPTS))

$(B)/lint/%.ok: % .clang-tidy | $(GENERATED)
	@mkdir -p $(@D)
	$(if $(filter $(PRODUCT:%=%/%),$<),$(CC) $(dialect) $(FLAGS) -Werror -fsyntax-only \
		-MMD -MP -MT $@ -MF $@.d $<)
	clang-tidy --quiet $< -- $(dialect) $(FLAGS) -w 2>/dev/null
	@touch $@

$(B)/lint/%.shell: %
	@mkdir -p $(@D)
	shellcheck -x $<
	@touch $@

format:
	clang-format -i $(CODE)

clean:
	rm -rf $(B)
