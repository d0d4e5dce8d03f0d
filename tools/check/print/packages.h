/* SPDX-License-Identifier: GPL-2.0-only */
/* The live view's figures for each CPU package (socket). */
#ifndef CHECK_PRINT_PACKAGES_H
#define CHECK_PRINT_PACKAGES_H

#include "host.h"

#define MAX_PACKAGES	64

/* A summary of the online pCPUs of one package. Each number may be NOT_KNOWN. */
struct package {
	bool present;		/* the package has an online pCPU; else the rest is not valid */
	long busy_percent;	/* the mean load */
	long asked_mhz;		/* the mean speed that Xen asked for, weighted by load */
	long given_mhz;		/* the mean speed that Xen got, weighted by load */
	long temperature;	/* the highest reading, in millidegrees Celsius */
	long limits;		/* the LIMIT_ bits that any pCPU has set */
	bool cool;		/* is_cool() holds for every pCPU */
};

/* Fill @packages, whose index is the package's number. */
void sum_up_packages(const struct host *host, struct package packages[MAX_PACKAGES]);

#endif
