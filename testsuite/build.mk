# Each testsuite/unit/NAME.c is a cmocka program, which runs under the sanitizers. Each
# testsuite/tools/NAME.c is a self-contained helper, such as a generator, that test scripts and
# benchmarks call.
UNIT_TESTS := $(patsubst testsuite/%.c,$(B)/testsuite/%,$(wildcard testsuite/unit/*.c))
TEST_TOOLS := $(patsubst testsuite/%.c,$(B)/testsuite/%,$(wildcard testsuite/tools/*.c))

.PHONY: test-programs
test-programs: $(UNIT_TESTS) $(TEST_TOOLS)

ASAN := -O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all -DARENA_LOOSE=1
TSAN := -O0 -g -fsanitize=thread -Wno-tsan
sanitized = $(patsubst %.c,$(B)/obj/$(1)/%.o,$(2))
compile_with = $(CC) $(C_DIALECT) $(FLAGS) $(CPPFLAGS) $(1) -MMD -MP -c $< -o $@

# What the unit tests are about. Only this is compiled a second time; the rest is linked as it is.
UNIT_SOURCES := $(wildcard base/*.c model/*.c analysis/source/lexer*.c analysis/profile/*.c) \
	analysis/source/statement.c analysis/symbolic/elimination.c runtime/abi/history.c
CORE_SOURCES := runtime/abi/history.c runtime/abi/kernel.c \
	$(patsubst %,runtime/core/%.c,account brisk chain loader process site thread wait)

$(B)/obj/asan/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(call compile_with,$(ASAN))

$(B)/obj/tsan/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(call compile_with,$(TSAN))

$(B)/obj/asan/unit.a: $(call sanitized,asan,$(UNIT_SOURCES)) \
		$(call objects,$(filter-out $(UNIT_SOURCES),$(RULES_SOURCES)))
	rm -f $@
	$(AR) qcs $@ $^

$(B)/testsuite/unit/%: $(B)/obj/asan/testsuite/unit/%.o $(B)/obj/asan/unit.a
	@mkdir -p $(@D)
	$(CC) $(ASAN) $(LDFLAGS) $^ $(RULES_LIBS) -lcmocka -o $@

$(B)/testsuite/unit/run_core: $(call sanitized,tsan,testsuite/unit/run_core.c $(CORE_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(TSAN) $(LDFLAGS) $^ -lcmocka -o $@

$(B)/testsuite/tools/%: $(B)/obj/testsuite/tools/%.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@
