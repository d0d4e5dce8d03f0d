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
Summary:        Thermal and energy bias MSRs for Xen hosts
Group:          System Environment/Kernel
License:        GPL-2.0-only AND MIT
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64
# There is no BuildRequires, since it could not be met on Debian, where rpm knows no package.

%description
Xen 4.15 and later hide the clock modulation register from dom0, so a CPU that
firmware left throttled stays slow. This driver switches the throttling off.

%package tools
Summary:        Commands and boot files for the xen-msrshim kernel module
Requires(preun): systemd
Requires(postun): coreutils

%description tools
The command xen-msrshim-check says whether a Xen host runs at full speed, also
to Nagios and Prometheus. The command xen-msrshim-livepatch gives the running
Xen a hypercall for temperatures. This package also has the files that load the
module at each boot. The module is in xen-msrshim-dkms or xen-msrshim-module.

%if %{defined kernel_dir}

%package module
Summary:        Kernel module that cures a Xen host's throttled CPUs
# Builds for two kernels must be two packages.
Release:        1%{?dist}.k%(echo '%{kernel_release}' | tr -c 'A-Za-z0-9.\n' _)
Requires:       %{name}-tools >= %{version}
Requires(post): kmod
Requires(postun): kmod
Conflicts:      %{name}-dkms
# A dependency on the kernel, or on its symbols, could hold back the kernel's upgrade.
AutoReqProv:    no

%description module
This module switches off the throttling that firmware left on a Xen host's CPUs
and, where Xen allows, reports their temperatures. It is compiled, and only for
Linux %{kernel_release}.

%else

%package dkms
Summary:        Kernel module that cures a Xen host's throttled CPUs, for DKMS
BuildArch:      noarch
Requires:       %{name}-tools >= %{version}
Requires:       dkms >= 2.8
Requires:       gcc
Requires:       make
Requires(preun): dkms
Conflicts:      %{name}-module

%description dkms
This module switches off the throttling that firmware left on a Xen host's CPUs
and, where Xen allows, reports their temperatures. DKMS builds it for each
kernel whose headers are installed.

%endif

%prep
%setup -q
# The checkout may have been built in, for another kernel or C library.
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

# Whoever enabled a unit made a link to it, which would be left dangling.
%preun tools
if [ "$1" = 0 ]; then
    /usr/share/%{name}/scripts/warn-if-patched || :
    systemctl --quiet disable %{units} || :
    [ ! -d /run/systemd/system ] || systemctl stop %{name}-prometheus.timer || :
fi

# Remove the live patches that were built, and the metrics, which the node exporter would serve for ever.
%postun tools
if [ "$1" = 0 ]; then
    rm -rf /var/cache/%{name} /var/lib/prometheus/node-exporter/%{name}.prom
fi

# This runs only in an upgrade from a release in which a bare switch meant Y.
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
[ ! -e %{modules}/modules.dep ] || depmod %{kernel_release}

%postun module
[ ! -e %{modules}/modules.dep ] || depmod %{kernel_release}

# The check knows this package by its licence folder.
%files module
%license COPYING
%dir %{modules}
%dir %{modules}/extra
%{modules}/extra/%{name}

%else

# This is no post script, since a reinstall runs the old package's preun after that, and it
# would remove what was just built.
%posttrans dkms
[ ! -d /var/lib/dkms/%{name}/%{version} ] || dkms remove %{name}/%{version} --all
dkms add %{name}/%{version}
for kernel in $(ls /lib/modules); do
    [ ! -f "/lib/modules/$kernel/build/Makefile" ] || dkms install %{name}/%{version} -k "$kernel" ||
        echo "%{name}: Linux $kernel goes without this module" >&2
done

%preun dkms
[ ! -d /var/lib/dkms/%{name}/%{version} ] || dkms remove %{name}/%{version} --all || :

%files dkms
/usr/src/%{name}-%{version}

%endif
