# The launcher reads what the runtime writes, so the two share some code. libstdc++ is for its
# demangler.
TOOL_OBJECTS += $(call objects,runtime/abi/history.c runtime/abi/kernel.c)
TOOL_LIBS += -ldw -lelf -lZydis -lstdc++

# The tool corrects for drift with the runtime's code.
TOOL_OBJECTS += $(call objects,runtime/abi/clock.c)
