# SPDX-License-Identifier: GPL-2.0-only
# For people. The kernel reads drivers/xen/msrshim/Kbuild.

VERSION := 1.4
KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build
PREFIX ?= /usr
CFLAGS ?= -O2 -Wall -Wextra
DRIVER := drivers/xen/msrshim
CHECK := tools/xen-msrshim-check
STATIC := build/xen-msrshim-check
CHECK_SOURCES := $(sort $(wildcard tools/check/*.[ch] tools/check/*/*.[ch] tools/check/*/*/*.h))
# The check times its CPU with the driver's own code.
TIMING_SOURCES := $(addprefix $(DRIVER)/,pin/cycles.c pin/cycles.h pin/chain.h speedup.h)
CHECK_INCLUDES := -Itools/check -Itools/check/kernel -iquote $(DRIVER)
MSR_NAMES := $(DRIVER)/shim/names.c

# Debian's kernel headers and DKMS may bring only a numbered gcc, and no cc.
ifeq ($(origin CC),default)
CC := $(firstword $(shell command -v cc) $(wildcard /usr/bin/x86_64-linux-gnu-gcc-[0-9]*) cc)
endif

.PHONY: all module tools static help install uninstall deb rpm patches check style unit system demo shell bench stress clean

# The sources that DKMS gets have no tools/.
all: module $(if $(CHECK_SOURCES),tools)

help:
	@echo 'make [KDIR=DIR]   build $(DRIVER)/xen-msrshim.ko and $(CHECK)'
	@echo 'make module       build only the first; make tools, only the second'
	@echo 'make static       build $(STATIC), which can be copied to any dom0'
	@echo 'make install      install it; with DKMS, if that is there [DESTDIR=, KVER=, DKMS=no]'
	@echo 'make uninstall    undo that'
	@echo 'make deb          build the DKMS package, in build/'
	@echo 'make rpm          build RPMs of the tools and for DKMS, in build/'
	@echo 'make rpm KDIR=DIR the same, with a module compiled for that kernel in place of DKMS'
	@echo 'make patches XEN=TREE, or LINUX=TREE    write a series to send, in build/'
	@echo 'make demo         watch an emulated throttled host being cured'
	@echo 'make shell        get a prompt in that dom0'
	@echo 'make check        style, unit and system; each is a target too [TESTS=FILES]'
	@echo 'make bench        measure'
	@echo 'make stress       the long tests'

module:
	@test -f '$(KDIR)/Makefile' || { echo "No kernel headers in $(KDIR)." \
		"Install them, or give KDIR=<kernel build dir>." >&2; exit 1; }
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)/$(DRIVER)' CONFIG_XEN_MSRSHIM=m modules

tools: $(CHECK)

# It needs nothing on the host but Xen's own tools.
static: $(STATIC)
$(STATIC): override LDFLAGS += -static -s

$(CHECK) $(STATIC): $(CHECK_SOURCES) $(TIMING_SOURCES) $(MSR_NAMES) Makefile
	@mkdir -p $(@D)
	$(CC) -std=gnu99 $(CHECK_INCLUDES) -D_GNU_SOURCE -DVERSION='"$(VERSION)"' $(CPPFLAGS) $(CFLAGS) \
		-DMSR_NAMES="$$(sed -n 's/^.\({ 0x[0-9a-f]*, "[^"]*"\).*/\1 },/p' $(MSR_NAMES) | tr -d '\n')" \
		$(LDFLAGS) -o $@ $(filter %.c,$(CHECK_SOURCES) $(TIMING_SOURCES))

install uninstall:
	@VERSION='$(VERSION)' DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' KVER='$(KVER)' KDIR='$(KDIR)' \
		DKMS='$(DKMS)' scripts/install $@

deb:
	@scripts/build-deb

# The module is compiled only for a kernel that was named, and not for the default one.
rpm:
	@VERSION='$(VERSION)' KDIR='$(if $(filter-out file,$(origin KDIR) $(origin KVER)),$(KDIR))' \
		scripts/build-rpm

# Through the environment, a tree's name may have any character.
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

clean:
	rm -rf build $(CHECK) $(DRIVER)/features.h
	find drivers arch -type f \( -name '*.o' -o -name '*.ko' -o -name '*.mod' -o -name '*.mod.c' \
		-o -name '.*.cmd' -o -name '.*.d' -o -name modules.order -o -name Module.symvers \) -delete
