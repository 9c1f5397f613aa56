# OTF2 3 is optional: without it, otf2_absent.c takes the writer's place.
HAVE_OTF2 := $(shell pkg-config --atleast-version=3 otf2 2>/dev/null && echo yes)
TOOL_OBJECTS := $(filter-out $(call objects,tool/format/otf2$(if $(HAVE_OTF2),_absent).c),$(TOOL_OBJECTS))
TOOL_LIBS += $(if $(HAVE_OTF2),$(shell pkg-config --libs otf2))
$(call for,tool/format/otf2): FLAGS += $(call system_includes,otf2)
