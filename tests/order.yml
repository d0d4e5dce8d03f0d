# SPDX-License-Identifier: GPL-2.0-only
# For prove: the races of four CPUs need the host to themselves. The rest run two at a time,
# and the long ones start first.
---
seq:
  - tests/system/safety.t
  - tests/system/reads.t
  - tests/system/forward.t
  - par:
    - tests/unit/promises.t
    - tests/unit/package.t
    - tests/unit/livepatch.t
    - tests/system/*.t
    - "**"
