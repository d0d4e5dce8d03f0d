#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check names what slows a host with stock Xen 4.20: see system/causes.sh.
. "${0%/*}/../system/causes.sh"

show_causes 4.20 xl-4.20
done_testing
