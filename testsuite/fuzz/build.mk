# make fuzz [T=record] [FUZZ_SECONDS=60]
# Each testsuite/fuzz/NAME.c is a libFuzzer target over rules/ and tool/. Its seeds are the files
# testsuite/data/NAME-*. What it learns, and any crashing input, stays in build-fuzz/.
FUZZ_SECONDS ?= 60
FUZZERS := $(filter $(or $(T),%),$(basename $(notdir $(wildcard testsuite/fuzz/*.c))))
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: fuzz
fuzz:
	@scripts/packages build fuzz
	@$(MAKE) -s -j$(JOBS) B=build-fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(FUZZERS:%=build-fuzz/fuzz/%)
	@set -e; for name in $(FUZZERS); do \
		mkdir -p build-fuzz/corpus/$$name; \
		find testsuite/data -maxdepth 1 -type f -name "$$name-*" -exec cp {} build-fuzz/corpus/$$name \; ; \
		build-fuzz/fuzz/$$name -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 \
			-print_final_stats=1 -artifact_prefix=build-fuzz/$$name- build-fuzz/corpus/$$name; \
	done

$(B)/fuzz/%: $(B)/obj/testsuite/fuzz/%.o $(RULES_OBJECTS) $(filter-out $(B)/obj/tool/main.o,$(TOOL_OBJECTS))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ $(TOOL_LIBS) $(RULES_LIBS) -o $@
