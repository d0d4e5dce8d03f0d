#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check names what slows a host with stock Xen 4.17: see causes.sh.
. "${0%/*}/../system/causes.sh"

show_causes 4.17 "xl xenpm"
done_testing
