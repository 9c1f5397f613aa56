# The library that `paradvise build` preloads is no part of the command.
TOOL_OBJECTS := $(filter-out $(B)/obj/tool/build/intercept.o,$(TOOL_OBJECTS))
TARGETS += $(B)/lib/paradvise/intercept.so

$(B)/lib/paradvise/intercept.so: $(B)/obj/tool/build/intercept.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ -o $@
