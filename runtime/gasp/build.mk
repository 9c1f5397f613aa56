RUNTIME_SOURCES += runtime/gasp/events.c

# Users compile these with their UPC compiler. Only the linters see them here, with stand-in headers.
TARGETS += $(patsubst runtime/gasp/upc/%,$(B)/share/paradvise/gasp/%,$(wildcard runtime/gasp/upc/*))
$(call for,runtime/gasp/upc/): FLAGS += -Itestsuite/data/gasp

$(B)/share/paradvise/gasp/%: runtime/gasp/upc/%
	@mkdir -p $(@D)
	cp $< $@
