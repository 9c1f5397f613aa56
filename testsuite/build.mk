# Each testsuite/unit/NAME.c is a cmocka program over rules/. Each testsuite/tools/NAME.c is a
# self-contained helper, such as a generator, that test scripts and benchmarks call.
UNIT_TESTS := $(patsubst testsuite/%.c,$(B)/testsuite/%,$(wildcard testsuite/unit/*.c))
TEST_TOOLS := $(patsubst testsuite/%.c,$(B)/testsuite/%,$(wildcard testsuite/tools/*.c))

.PHONY: test-programs
test-programs: $(UNIT_TESTS) $(TEST_TOOLS)

$(B)/testsuite/unit/%: $(B)/obj/testsuite/unit/%.o $(RULES_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(RULES_LIBS) $(UNIT_LIBS) -lcmocka -o $@

$(B)/testsuite/tools/%: $(B)/obj/testsuite/tools/%.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@
