# Only the headers are needed: the adapter finds the library in the program that it is loaded into.
ifneq ($(shell pkg-config --exists OpenCL 2>/dev/null && echo found),)
RUNTIME_SOURCES += $(wildcard runtime/opencl/*.c)
$(call for,runtime/opencl/): FLAGS += $(call system_includes,OpenCL)
endif
