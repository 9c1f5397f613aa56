# OTF2 3 is optional: without it, absent.c takes the writer's place.
HAVE_OTF2 := $(shell pkg-config --atleast-version=3 otf2 2>/dev/null && echo yes)
TOOL_OBJECTS := $(filter-out $(call objects,tool/otf2/$(if $(HAVE_OTF2),absent.c,archive.c)),$(TOOL_OBJECTS))
TOOL_LIBS += $(if $(HAVE_OTF2),$(shell pkg-config --libs otf2))
$(call for,tool/otf2/): FLAGS += $(call system_includes,otf2)
