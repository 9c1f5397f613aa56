# The tool corrects for drift with the runtime's code.
TOOL_OBJECTS += $(call objects,runtime/clock.c)
