RUNTIME_SOURCES += $(wildcard runtime/target/*.c)
