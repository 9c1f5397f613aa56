# The command is every source under tool/ except the programs in tool/fix/ and tool/machine/.
TOOL_SOURCES := $(filter-out tool/fix/% tool/machine/%,$(wildcard tool/*.c tool/*/*.c tool/*/*/*.c))
TOOL_OBJECTS := $(call objects,$(TOOL_SOURCES))
TOOL_LIBS += -lelf -ljansson -lglib-2.0
TARGETS += $(B)/bin/paradvise

GLIB_FLAGS := $(call system_includes,glib-2.0)
$(call for,tool/): FLAGS += $(GLIB_FLAGS)

-include $(wildcard tool/*/build.mk)

$(B)/bin/paradvise: $(TOOL_OBJECTS) $(RULES_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) $(RULES_LIBS) -o $@

$(B)/lib/paradvise/paradvise-fix: $(call objects,$(FIX_SOURCES)) $(RULES_OBJECTS) \
		$(filter-out $(B)/obj/tool/main.o $(B)/obj/tool/commands/%,$(TOOL_OBJECTS))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -L$(LLVM_PREFIX)/lib -lclang $(TOOL_LIBS) $(RULES_LIBS) -o $@

# Files that the command carries inside itself. See tool/common/embedded.h.
EMBEDDED := $(wildcard docs/rules/*.md tool/format/html/*)

$(B)/gen/embedded.def: $(EMBEDDED) $(wildcard docs/rules)
	@mkdir -p $(@D)
	@for file in $(EMBEDDED); do \
		echo "{\"$$file\", \"\""; od -An -v -to1 $$file | sed 's/ /\\/g; s/.*/"&"/'; echo "},"; \
	done >$@

$(B)/obj/tool/common/embedded.o $(B)/lint/tool/common/embedded.c.ok: $(B)/gen/embedded.def

# After the rules above, since the fuzzers link the command's objects.
include testsuite/fuzz/build.mk
