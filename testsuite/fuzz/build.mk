# make fuzz [T=record] [FUZZ_SECONDS=60]
# Each testsuite/fuzz/NAME.c is a libFuzzer target over rules/ and tool/. Its seeds are the files
# testsuite/data/NAME-* and NAME/*/*.table. What it learns, and any crashing input, stays in
# build-fuzz/.
FUZZ_SECONDS ?= 60
FUZZERS := $(filter $(or $(T),%),$(basename $(notdir $(wildcard testsuite/fuzz/*.c))))
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

$(call for,testsuite/fuzz/): FLAGS += $(GLIB_FLAGS)

.PHONY: fuzz
fuzz:
	@scripts/packages build fuzz
	@$(MAKE) -s -j$(JOBS) B=build-fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(FUZZERS:%=build-fuzz/fuzz/%) build-fuzz/corpus/profile/traced
	@set -e; for name in $(FUZZERS); do \
		mkdir -p build-fuzz/corpus/$$name; \
		find testsuite/data -type f \( -path "testsuite/data/$$name-*" -o -path "*/$$name/*.table" \) \
			-exec cp {} build-fuzz/corpus/$$name \; ; \
		build-fuzz/fuzz/$$name -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 \
			-print_final_stats=1 -artifact_prefix=build-fuzz/$$name- build-fuzz/corpus/$$name; \
	done

$(B)/fuzz/%: $(B)/obj/testsuite/fuzz/%.o $(RULES_OBJECTS) $(filter-out $(B)/obj/tool/main.o,$(TOOL_OBJECTS))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ $(TOOL_LIBS) $(RULES_LIBS) -o $@

# Seeds that hold a part, a NUL and the part's trace: one of threads, and one of a rank.
$(B)/corpus/profile/traced: $(B)/testsuite/tools/simulate_ranks
	@mkdir -p $(@D)
	$< $(B)/ring 2 3 0 0
	printf '\0' | cat $(B)/ring/0.part.json - $(B)/ring/0.trace >$@-rank
	printf '\0' | cat testsuite/data/profile-format-1.json - testsuite/data/profile-format-1.trace >$@
