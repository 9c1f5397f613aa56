RUNTIME_SOURCES += $(wildcard runtime/probe/*.c)

# What programs include.
TARGETS += $(patsubst runtime/%,$(B)/%,$(wildcard runtime/include/*))

$(B)/include/%: runtime/include/%
	@mkdir -p $(@D)
	cp $< $@
