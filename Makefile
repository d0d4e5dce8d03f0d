# SPDX-License-Identifier: GPL-2.0-only
# The targets that a person types; see make help. The kernel's build reads drivers/xen/msrshim/Kbuild.

VERSION := 1.4
KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build
PREFIX ?= /usr
CFLAGS ?= -O2 -Wall -Wextra
DRIVER := drivers/xen/msrshim
CHECK := tools/xen-msrshim-check
STATIC := build/xen-msrshim-check
CHECK_SOURCES := $(sort $(wildcard tools/check/*.[ch] tools/check/*/*.[ch] tools/check/*/*/*.h))
# The check shares the driver's code for timing a CPU, its names of MSRs and its words for a pCPU's state.
SHARED_SOURCES := $(addprefix $(DRIVER)/,pin/cycles.c pin/cycles.h pin/chain.h speedup.h \
	shim/msr-names.h pcpu/states.h)
CHECK_INCLUDES := -Itools/check -Itools/check/kernel -iquote $(DRIVER)

.PHONY: all module tools static compile_commands.json clean clean-objects help
.PHONY: install uninstall deb rpm patches
.PHONY: check style unit system demo shell bench stress

# The sources that DKMS gets have no tools/.
all: module $(if $(CHECK_SOURCES),tools)

help:
	@echo 'Build:'
	@echo '  make [KDIR=DIR]     the module and the check, for the running kernel or the one in DIR'
	@echo '  make module         only $(DRIVER)/xen-msrshim.ko'
	@echo '  make tools          only $(CHECK)'
	@echo '  make static         $(STATIC), a single file to copy to any dom0'
	@echo '  make compile_commands.json    the compiler flags, for an editor (needs bear)'
	@echo '  make clean          remove all that was built'
	@echo 'Install and package:'
	@echo '  make install        install, through DKMS if the host has it [DESTDIR=, KVER=, DKMS=no]'
	@echo '  make uninstall      remove what make install has installed'
	@echo '  make deb            a Debian package for DKMS, in build/'
	@echo '  make rpm            RPMs of the tools and of the sources for DKMS, in build/'
	@echo '  make rpm KDIR=DIR   RPMs of the tools and of a module compiled for that kernel'
	@echo '  make patches XEN=TREE or LINUX=TREE    a patch series for that source tree, in build/'
	@echo 'Try and test, on an emulated Xen host:'
	@echo '  make demo           watch a throttled host being cured'
	@echo '  make shell          get a prompt in the dom0 of a throttled host'
	@echo '  make check          run make style, make unit and make system [TESTS=FILES]'
	@echo '  make bench          measure the speed, and compare it with the limits'
	@echo '  make stress         run the long tests'

module:
	@test -f '$(KDIR)/Makefile' || { echo "No kernel headers in $(KDIR)." \
		"Install them, or give KDIR=<kernel build dir>." >&2; exit 1; }
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)/$(DRIVER)' CONFIG_XEN_MSRSHIM=m modules

tools: $(CHECK)

# The static check needs nothing on the host but Xen's own tools.
static: $(STATIC)
$(STATIC): override LDFLAGS += -static -s

$(CHECK) $(STATIC): $(CHECK_SOURCES) $(SHARED_SOURCES) Makefile
	@mkdir -p $(@D)
	$(CC) -std=gnu99 $(CHECK_INCLUDES) -D_GNU_SOURCE -DVERSION='"$(VERSION)"' $(CPPFLAGS) $(CFLAGS) \
		$(LDFLAGS) -o $@ $(filter %.c,$(CHECK_SOURCES) $(SHARED_SOURCES))

# bear records only the compiler runs that it sees, so everything is built anew.
compile_commands.json: clean-objects
	@command -v bear >/dev/null || { echo 'This needs the program bear. Install it.' >&2; exit 1; }
	bear --output $@ -- $(MAKE) all

install uninstall:
	@VERSION='$(VERSION)' DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' KVER='$(KVER)' KDIR='$(KDIR)' \
		DKMS='$(DKMS)' scripts/install $@

deb:
	@scripts/build-deb

# The RPM has a compiled module only if the user gave KDIR or KVER. Their defaults have the origin "file".
rpm:
	@VERSION='$(VERSION)' KDIR='$(if $(filter-out file,$(origin KDIR) $(origin KVER)),$(KDIR))' \
		scripts/build-rpm

# The trees' names go through the environment, so that no character in them needs quoting.
export XEN LINUX
patches:
	@test -n "$$XEN$$LINUX" || { echo 'Give XEN=TREE or LINUX=TREE.' >&2; exit 1; }
	@test -z "$$XEN" || scripts/make-patches xen "$$XEN" build/xen
	@test -z "$$LINUX" || scripts/make-patches linux "$$LINUX" build/linux

check:
	@tests/run style unit system

style unit system stress bench:
	@TESTS='$(TESTS)' tests/run $@

demo shell:
	@tests/rig/$@

clean: clean-objects
	rm -rf build compile_commands.json

clean-objects:
	rm -f $(CHECK) $(DRIVER)/features.h
	find drivers arch -type f \( -name '*.o' -o -name '*.ko' -o -name '*.mod' -o -name '*.mod.c' \
		-o -name '.*.cmd' -o -name '.*.d' -o -name modules.order -o -name Module.symvers \) -delete
