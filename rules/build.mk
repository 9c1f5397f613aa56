# A rule is registered by its file name: rules/FAMILY/FAMILY-NAME.c, with docs/rules/FAMILY-NAME.md.
RULES_SOURCES := $(wildcard base/*.c model/*.c analysis/*/*.c rules/*.c rules/*/*.c)
RULES_OBJECTS := $(call objects,$(RULES_SOURCES))
RULES_LIBS := -lisl -lgmp -lxml2 -lm
RULE_IDS := $(sort $(basename $(notdir $(wildcard rules/*/*-*.c))))

FLAGS += $(XML_FLAGS)
XML_FLAGS := $(call system_includes,libxml-2.0)
GENERATED += $(B)/gen/rule_list.def

$(B)/gen/rule_list.def: FORCE
	@mkdir -p $(@D)
	@{ : $(foreach id,$(RULE_IDS),; echo 'RULE($(subst -,_,$(id)), "$(id)")'); } >$@.new
	@$(call update,$@)
