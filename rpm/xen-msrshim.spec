# SPDX-License-Identifier: GPL-2.0-only
# scripts/build-rpm defines shim_version and, for a compiled module, kernel_dir and kernel_release.
# XCP-ng 8.3 has rpm 4.11, so this uses no weak or boolean dependency and no newer compression.

%global _binary_payload w9.gzdio
%global debug_package %{nil}
%global _build_id_links none
%global units %{name}-livepatch.service %{name}-parked.service %{name}-prometheus.service %{name}-prometheus.timer
%global modules /lib/modules/%{?kernel_release}

Name:           xen-msrshim
Version:        %{shim_version}
Release:        1%{?dist}
Summary:        Repair of throttled CPUs on Xen hosts
Group:          System Environment/Kernel
License:        GPL-2.0-only AND MIT
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64
# There is no BuildRequires, since it could not be met on Debian, where rpm knows no package.

%description
Some firmware leaves a server's CPUs throttled (clock modulation). Xen 4.15 and
later hide that setting from dom0, so the host stays slow. This kernel module
switches the throttling off on every physical CPU.

%package tools
Summary:        Commands and boot files for the xen-msrshim kernel module
Requires(preun): systemd
Requires(postun): coreutils

%description tools
The command xen-msrshim-check says whether the CPUs are why a Xen host is slow,
and can report to Nagios and Prometheus. The command xen-msrshim-livepatch adds
a hypercall to the running Xen, with which the kernel module can verify its
repairs and read temperatures. This package also has the manual, and the files
that load the module at each boot. The module itself is in the package
xen-msrshim-dkms or xen-msrshim-module.

%if %{defined kernel_dir}

%package module
Summary:        Kernel module that repairs a Xen host's throttled CPUs
# The kernel's release is part of the name, so that builds for two kernels are two packages.
Release:        1%{?dist}.k%(echo '%{kernel_release}' | tr -c 'A-Za-z0-9.\n' _)
Requires:       %{name}-tools >= %{version}
Requires(post): kmod
Requires(postun): kmod
Conflicts:      %{name}-dkms
# A dependency on the kernel, or on its symbols, could hold back the kernel's upgrade.
AutoReqProv:    no

%description module
This module switches off the throttling that firmware left on a Xen host's CPUs
and, where Xen allows, reports their temperatures. This package has the module
compiled for one kernel, Linux %{kernel_release}.

%else

%package dkms
Summary:        Kernel module that repairs a Xen host's throttled CPUs, for DKMS
BuildArch:      noarch
Requires:       %{name}-tools >= %{version}
Requires:       dkms >= 2.8
Requires:       gcc
Requires:       make
Requires(preun): dkms
Conflicts:      %{name}-module

%description dkms
This module switches off the throttling that firmware left on a Xen host's CPUs
and, where Xen allows, reports their temperatures. DKMS builds the module for
each kernel whose headers are installed.

%endif

%prep
%setup -q
# The checkout may hold files that were built for another kernel or C library.
make clean

%build
make tools VERSION=%{version} CFLAGS="${CFLAGS:-%{optflags}}"
%if %{defined kernel_dir}
make %{?_smp_mflags} module KDIR='%{kernel_dir}'
%endif

%install
make install VERSION=%{version} DESTDIR=%{buildroot} PREFIX=/usr \
    %{?kernel_dir:DKMS=no KDIR='%{kernel_dir}' KVER='%{kernel_release}'}
gzip -9n %{buildroot}/usr/share/man/man*/*
strip %{buildroot}/usr/sbin/%{name}-check
%if %{defined kernel_dir}
strip --strip-debug %{buildroot}%{modules}/extra/%{name}/%{name}.ko
%endif

# Disable the units, or the links that enabled them would be left dangling.
%preun tools
if [ "$1" = 0 ]; then
    /usr/share/%{name}/scripts/warn-if-patched || :
    systemctl --quiet disable %{units} || :
    if [ -d /run/systemd/system ]; then
        systemctl stop %{name}-prometheus.timer || :
    fi
fi

# Remove the saved live patches, and the metrics, which the node exporter would serve for ever.
%postun tools
if [ "$1" = 0 ]; then
    rm -rf /var/cache/%{name} /var/lib/prometheus/node-exporter/%{name}.prom
fi

# This runs only in an upgrade from a release in which a switch without a value meant Y.
%triggerpostun tools -- %{name}-tools < 1.3
/usr/share/%{name}/scripts/migrate-settings || :

%files tools
%license COPYING LICENSES/MIT
%doc /usr/share/doc/%{name}
/usr/sbin/%{name}-*
/usr/share/%{name}
/usr/share/man/man[48]/%{name}*
/usr/lib/modules-load.d/%{name}.conf
/usr/lib/systemd/system/%{name}-*
/usr/lib/udev/rules.d/60-%{name}.rules

%if %{defined kernel_dir}

# For a kernel that is not installed, depmod would leave files that no package removes.
%post module
if [ -e %{modules}/modules.dep ]; then
    depmod %{kernel_release}
fi

%postun module
if [ -e %{modules}/modules.dep ]; then
    depmod %{kernel_release}
fi

# xen-msrshim-check recognises this package by its licence folder.
%files module
%license COPYING
%dir %{modules}
%dir %{modules}/extra
%{modules}/extra/%{name}

%else

# Build in posttrans, not in post. A reinstall runs the old package's preun after post, and that
# would remove what was just built.
%posttrans dkms
if [ -d /var/lib/dkms/%{name}/%{version} ]; then
    dkms remove %{name}/%{version} --all
fi
dkms add %{name}/%{version}
for kernel in $(ls /lib/modules); do
    if [ ! -f "/lib/modules/$kernel/build/Makefile" ]; then
        continue
    fi
    if ! dkms install %{name}/%{version} -k "$kernel"; then
        echo "%{name}: the module was not built for Linux $kernel," \
            "so that kernel will not repair throttled CPUs" >&2
    fi
done

%preun dkms
if [ -d /var/lib/dkms/%{name}/%{version} ]; then
    dkms remove %{name}/%{version} --all || :
fi

%files dkms
/usr/src/%{name}-%{version}

%endif
