# The loader and rules.so serve every GCC; a back end is built for the GCC that $(GCC) names.
GCC_VERSION := $(shell $(GCC) -dumpfullversion 2>/dev/null)
GCC_HEADERS := $(shell $(GCC) -print-file-name=plugin 2>/dev/null)/include
BACK_END_OBJECTS := $(patsubst plugin/%.cc,$(B)/obj/plugin/$(GCC_VERSION)/%.o,$(wildcard plugin/*.cc))

TARGETS += $(B)/lib/paradvise.so $(B)/lib/paradvise/rules.so $(B)/lib/paradvise/gcc-$(GCC_VERSION).so

$(call for,plugin/): FLAGS += -isystem $(GCC_HEADERS)
# The back end takes only a part of these files.
$(call for,analysis/source/): FLAGS += -ffunction-sections

$(B)/obj/plugin/$(GCC_VERSION)/%.o: plugin/%.cc
	@test -f $(GCC_HEADERS)/gcc-plugin.h || { echo "$(GCC) has no plugin headers:" \
		"'make demo' installs them on Debian, as gcc-N-plugin-dev" >&2; exit 1; }
	@mkdir -p $(@D)
	$(CXX) -std=gnu++17 -fno-rtti -fno-exceptions $(FLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(B)/lib/paradvise.so: $(B)/obj/plugin/loader.o
	@mkdir -p $(@D)
	$(CC) -shared $(LDFLAGS) -Wl,-soname,paradvise.so $^ -o $@

# GCC carries libstdc++ inside; a second, shared copy would cost every compile its loading.
$(B)/lib/paradvise/gcc-$(GCC_VERSION).so: $(BACK_END_OBJECTS) \
		$(call objects,$(wildcard base/*.c analysis/source/lexer*.c) model/facts.c model/rule_list.c \
		$(patsubst %,analysis/source/%.c,locate source statement suppression))
	@mkdir -p $(@D)
	$(CXX) -shared $(LDFLAGS) -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,--gc-sections $^ -o $@

$(B)/lib/paradvise/rules.so: $(RULES_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared $(LDFLAGS) -Wl,--no-undefined $^ $(RULES_LIBS) -o $@
