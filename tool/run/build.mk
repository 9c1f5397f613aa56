# The launcher reads what the runtime writes, so the two share some code. libstdc++ is for its
# demangler.
TOOL_OBJECTS += $(call objects,runtime/history.c runtime/kernel.c)
TOOL_LIBS += -ldw -lelf -lZydis -lstdc++

# The tool corrects for drift with the runtime's code.
TOOL_OBJECTS += $(call objects,runtime/clock.c)
