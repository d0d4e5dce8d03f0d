// SPDX-License-Identifier: GPL-2.0-only
/* What a bug report needs beside the verdict, as the host gives it, but without the host's name. */
#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "internal.h"
#include "stored.h"

static void heading(FILE *out, const char *title)
{
	fprintf(out, "\n== %s\n", title);
}

static void print_files(FILE *out, const char *folder, const char * const *names)
{
	char text[LINE_SIZE];

	for (; *names; names++) {
		int error = read_line(host_path("%s/%s", folder, *names), text, sizeof(text));

		fprintf(out, "%s: %s\n", *names, error ? strerror(-error) : text);
	}
}

#define WORDS(...) ((const char * const []){ __VA_ARGS__, NULL })

static bool has_any(const char *line, const char * const *words)
{
	while (*words && !strcasestr(line, *words))
		words++;
	return *words;
}

/* Linux's and Xen's lines about a refused access have only the register's number. */
static void print_named(FILE *out, const char *line)
{
	const char *access = strstr(line, "RDMSR ") ?: strstr(line, "WRMSR ");
	unsigned int msr;

	fputs(line, out);
	if (access && sscanf(access, "%*s%*[ fromt]%10x", &msr) == 1 && msr_name(msr))
		fprintf(out, " [%s]", msr_name(msr));
	fputc('\n', out);
}

static void print_stored(void *out, const struct stored *line)
{
	fprintf(out, "%s: %s %s %s\n", line->place, line->command, line->module, line->words);
}

/* The lines that have one of @words, or with NULL all. */
static void print_command(FILE *out, const char *program, const char *argument,
			  const char * const *words)
{
	const char *line;
	char *said;
	bool ran = run_command(program, argument, NULL, &said);

	fprintf(out, "\n== %s %s\n", program, argument);
	while ((line = strsep(&said, "\n")))
		if (*line && (!ran || !words || has_any(line, words)))
			print_named(out, line);
}

/* The lines that have one of @words, up to the first empty one; or with NULL all. */
static void print_lines(FILE *out, const char *path, const char * const *words)
{
	FILE *file = fopen(host_path("%s", path), "re");
	char *line = NULL;
	size_t size = 0;

	heading(out, path);
	if (!file) {
		fprintf(out, "%m\n");
		return;
	}
	while (getline(&line, &size, file) > 0 && (!words || *line != '\n'))
		if (!words || has_any(line, words))
			fputs(line, out);
	free(line);
	fclose(file);
}

static void print_register(FILE *out, long value)
{
	if (value == NOT_KNOWN)
		fprintf(out, " %10s", "-");
	else
		fprintf(out, " %#10lx", value);
}

static void print_registers(FILE *out, const struct host *host)
{
	const struct pcpu *pcpu;

	heading(out, "Registers");
	fputs("pCPU      0x19a      0x19c      0x1b0      0x1b1\n", out);
	for_each_pcpu(pcpu, host) {
		fprintf(out, "%4d", pcpu->nr);
		print_register(out, pcpu->clock_modulation);
		print_register(out, pcpu->thermal_status);
		print_register(out, pcpu->energy_perf_bias);
		print_register(out, pcpu->package_thermal_status);
		fputc('\n', out);
	}
}

static void print_log_line(void *out, int level, const char *line)
{
	(void)level;
	if (has_any(line, WORDS("xen-msrshim", "xen_msrshim", "xen_acpi_processor", "unchecked MSR",
				"microcode", "_TPC", "_PPC", "_PSS")))
		print_named(out, line);
}

static void print_details(FILE *out, const struct host *host, const struct utsname *system)
{
	heading(out, "Versions");
	fprintf(out, PROGRAM " " VERSION "\nLinux %s %s\n", system->release, system->version);
	print_files(out, "/sys/hypervisor/version", WORDS("major", "minor", "extra"));
	print_files(out, SHIM,
		    WORDS("hook", "hypercall", "pinning", "refused_count", "spared_count"));

	heading(out, "Settings");
	for (int i = 0; i < host->nr_settings; i++)
		fprintf(out, "%s=%s\n", host->settings[i].name, host->settings[i].value);
	visit_stored(print_stored, out);

	heading(out, "Board");
	print_files(out, "/sys/class/dmi/id", WORDS("sys_vendor", "product_name", "board_vendor",
						    "board_name", "bios_version", "bios_date"));
	print_lines(out, "/proc/cpuinfo", WORDS("vendor_id", "family", "model", "stepping",
						"microcode"));
	print_registers(out, host);
	print_lines(out, DEBUGFS "/misc_enable", NULL);
	print_lines(out, DEBUGFS "/summary", NULL);
	print_lines(out, DEBUGFS "/storms", NULL);

	print_command(out, "xl", "info", WORDS("xen_", "nr_cpus", "_per_", "cpu_mhz", "build_id"));
	print_command(out, "xenpm", "get-cpufreq-para", NULL);
	print_command(out, "xenpm", "get-cpufreq-states", WORDS("cpu id", "P-states", "current"));
	print_command(out, "xl", "dmesg", WORDS("Temperature", "modulat", "cpufreq", "HWP", "MSR",
						"microcode", "livepatch"));
	heading(out, "The kernel's log");
	if (!visit_kernel_log(print_log_line, out))
		fputs("It could not be read.\n", out);
}

static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || c == '-' || c == '_';
}

/* Only as a whole word, so that a host called "xen" leaves xen-msrshim readable. */
static void hide(char *text, const char *name)
{
	size_t length = strlen(name);

	for (char *at = text; length && (at = strstr(at, name)); at += length)
		if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[length]))
			memset(at, '*', length);
}

char *gather_details(const struct host *host)
{
	struct utsname system;
	size_t length;
	char *text;
	FILE *out = open_memstream(&text, &length);

	if (!out)
		err(UNKNOWN, "cannot make the report");
	uname(&system);
	print_details(out, host, &system);
	if (fclose(out))
		err(UNKNOWN, "cannot make the report");

	hide(text, system.nodename);
	system.nodename[strcspn(system.nodename, ".")] = '\0';
	hide(text, system.nodename);
	return text;
}
