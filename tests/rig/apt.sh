# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Debian's packages: tools are installed, and what runs in the machines is only unpacked.

# shellcheck source=/dev/null
HOST_RELEASE=$(. /etc/os-release 2>/dev/null && echo "${ID:-}/${VERSION_CODENAME:-}/$(uname -m)") || true
HOST_RELEASE=${HOST_RELEASE#debian/} HOST_RELEASE=${HOST_RELEASE%/x86_64}

check_system() {
	[[ $HOST_RELEASE = @(bookworm|trixie) ]] ||
		die "this needs Debian 12 or 13 on x86-64 (a container will do), with apt and root or sudo"
}

# need PACKAGE...: install those that are missing
need() {
	local package missing=() sudo=()

	check_system
	for package; do
		[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
			missing+=("$package")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	if [ "$(id -u)" != 0 ]; then
		sudo=(sudo)
		sudo -v || die "as root, please run: apt-get install ${missing[*]}"
	fi
	progress "installing ${missing[*]} (about a minute)"
	mkdir -p "$CACHE"
	# One dead third-party source must not stop us; a missing package still does.
	"${sudo[@]}" flock "$CACHE/install.lock" apt-get update >"$CACHE/update.log" 2>&1 || say "apt-get update had errors"
	logged "$CACHE/install.log" "${sudo[@]}" flock "$CACHE/install.lock" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# mirror CODENAME: where this machine's apt gets that part of Debian
mirror() {
	# shellcheck disable=SC2016 # apt's own placeholder
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $1" | sed -n 1p | grep . ||
		die "apt has no source for $1: add one, and run apt-get update"
}

# apt_in RELEASE get|cache ARG...: apt with a private list and state, for bullseye, bookworm or trixie
apt_in() {
	local dir=$CACHE/apt/$1 tool=apt-$2
	shift 2
	"$tool" -o Dir::Etc::SourceList="$dir/sources.list" -o Dir::Etc::SourceParts=/dev/null \
		-o Dir::Etc::Preferences=/dev/null -o Dir::Etc::PreferencesParts=/dev/null \
		-o Dir::State::Lists="$dir/lists" -o Dir::State::status=/dev/null \
		-o Dir::Cache="$dir" -o Dir::Cache::pkgcache=pkgcache.bin \
		-o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 "$@"
}

apt_fetch_lists() {
	local dir=$CACHE/apt/$1 key='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]' main security

	main=$(mirror "$HOST_RELEASE")
	security=$(mirror "$HOST_RELEASE-security")
	mkdir -p "$dir/lists/partial" "$dir/archives/partial"
	echo "deb $key $main $1 main" >"$dir/sources.list"
	case $1 in
	bookworm) printf '%s\n' "deb-src $key $main $1 main" "deb $key $security $1-security main" ;;
	trixie) printf '%s\n' "deb-src $key $main $1 main" "deb $key $main $1-backports main" ;;
	esac >>"$dir/sources.list"
	apt_in "$1" get update --error-on=any
	rm -f "$dir"/*.record
	touch "$dir/fetched"
}

# record RELEASE show|showsrc PACKAGE: its newest record. Mirrors drop old versions, so lists expire.
record() {
	local dir=$CACHE/apt/$1

	mkdir -p "$dir"
	(
		flock 9
		if [ -z "$(find "$dir" -maxdepth 1 -name fetched -mtime -1)" ]; then
			progress "fetching $1's package lists (10 seconds)"
			logged "$dir/update.log" apt_fetch_lists "$1"
		fi
		[ -s "$dir/$2-$3.record" ] ||
			apt_in "$1" cache -o APT::Cache::AllVersions=false "$2" "$3" >"$dir/$2-$3.record" ||
			die "Debian $1 has no package $3"
		cat "$dir/$2-$3.record"
	) 9>"$dir.lock"
}

version() { record "$1" show "$2" | sed -n 's/^Version: //p'; }
# source_version PACKAGE [RELEASE]
source_version() { record "${2:-bookworm}" showsrc "$1" | sed -n 's/^Version: //p' | sort -V | tail -n 1; }

# dependencies RELEASE PACKAGE PATTERN: the names in its Depends line that match
dependencies() { record "$1" show "$2" | grep ^Depends: | grep -oE "$3" | sort -u; }

# unpack RELEASE PACKAGE...: into the working directory
unpack() {
	local release=$1 deb
	shift
	apt_in "$release" get download "$@"
	for deb in ./*.deb; do
		dpkg-deb -x "$deb" .
		rm "$deb"
	done
}

# unpack_source PACKAGE [RELEASE]: into ./src, with Debian's patches
unpack_source() {
	apt_in "${2:-bookworm}" get source --download-only "$1"
	dpkg-source --no-copy -x ./*.dsc src
	rm ./*.dsc ./*.tar.*
}
