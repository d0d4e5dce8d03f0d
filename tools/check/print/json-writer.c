// SPDX-License-Identifier: GPL-2.0-only
/* A small JSON writer, which puts in the commas so that its callers don't have to. */
#include "internal.h"
#include "json-writer.h"

static void separate(struct json *json)
{
	if (json->needs_comma)
		fputs(", ", json->out);
	json->needs_comma = false;
}

void json_key(struct json *json, const char *key)
{
	separate(json);
	print_quoted(json->out, key);
	fputs(": ", json->out);
}

void json_open_object(struct json *json)
{
	separate(json);
	fputc('{', json->out);
}

void json_close_object(struct json *json)
{
	fputc('}', json->out);
	json->needs_comma = true;
}

void json_open_array(struct json *json)
{
	separate(json);
	fputc('[', json->out);
}

void json_close_array(struct json *json)
{
	fputc(']', json->out);
	json->needs_comma = true;
}

void json_string(struct json *json, const char *text)
{
	separate(json);
	print_quoted(json->out, text);
	json->needs_comma = true;
}

void json_literal(struct json *json, const char *format, ...)
{
	va_list args;

	separate(json);
	va_start(args, format);
	vfprintf(json->out, format, args);
	va_end(args);
	json->needs_comma = true;
}

void json_new_line(struct json *json)
{
	if (json->needs_comma)
		fputc(',', json->out);
	fputs("\n  ", json->out);
	json->needs_comma = false;
}

void json_put_null(struct json *json, const char *key)
{
	json_key(json, key);
	json_literal(json, "null");
}

void json_put_bool(struct json *json, const char *key, bool value)
{
	json_key(json, key);
	json_literal(json, "%s", value ? "true" : "false");
}

void json_put_number(struct json *json, const char *key, long number)
{
	if (number == NOT_KNOWN) {
		json_put_null(json, key);
		return;
	}
	json_key(json, key);
	json_literal(json, "%ld", number);
}

void json_put_text(struct json *json, const char *key, const char *text)
{
	if (!text || !text[0]) {
		json_put_null(json, key);
		return;
	}
	json_key(json, key);
	json_string(json, text);
}

void json_put_thermal(struct json *json, long millidegrees, long limits, bool cool)
{
	char *reason __free(text) = describe_limits(limits, cool);

	if (millidegrees == NOT_KNOWN) {
		json_put_null(json, "celsius");
	} else {
		json_key(json, "celsius");
		json_literal(json, "%g", millidegrees / 1000.0);
	}
	json_put_text(json, "reason", reason);
}
