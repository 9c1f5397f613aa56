# Installing copies the tree that `make` leaves under build/, whose parts find each other by
# relative paths. See docs/install.md.
PREFIX ?= /usr/local
SYSTEM_LINKS ?= $(if $(filter /usr /usr/local,$(PREFIX:%/=%)),yes,no)

# Each is DESTINATION:SOURCE. @VERSION@ in a source is replaced.
SHIPPED := share/man/man1/paradvise.1:packaging/paradvise.1 \
	share/bash-completion/completions/paradvise:packaging/completion.bash \
	share/paradvise/record.xsd:model/record.xsd \
	share/paradvise/report.xsd:tool/format/report.xsd \
	share/doc/paradvise/copyright:COPYING \
	lib/pkgconfig/paradvise.pc:packaging/paradvise.pc \
	lib/cmake/paradvise/paradvise-config.cmake:packaging/paradvise-config.cmake \
	lib/cmake/paradvise/paradvise-config-version.cmake:packaging/paradvise-config-version.cmake \
	$(foreach page,$(wildcard README.md docs/*.md docs/*.png docs/rules/*.md),share/doc/paradvise/$(page):$(page))

define ship
TARGETS += $(B)/$(1)
$(B)/$(1): $(2) Makefile
	@mkdir -p $$(@D)
	@$(if $(filter packaging/%,$(2)),sed 's/@VERSION@/$(VERSION)/',cat) $$< >$$@
endef
$(foreach pair,$(SHIPPED),$(eval $(call ship,$(word 1,$(subst :, ,$(pair))),$(word 2,$(subst :, ,$(pair))))))

.PHONY: install uninstall deb check-gcc

install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
install uninstall: export SYSTEM_LINKS := $(SYSTEM_LINKS)

install: all
	@packaging/install

uninstall:
	@packaging/install --remove

deb: all
	@packaging/deb $(VERSION)

# The suite, with a back end for another compiler: make check-gcc GCC=gcc-11 [T=vec]
check-gcc:
	@$(MAKE) -s -j$(JOBS) all test-programs
	@echo "Testing with $$($(GCC) --version | head -1)"
	@testsuite/run $(T)
