/* SPDX-License-Identifier: GPL-2.0-only */
/* A small JSON writer, which puts in the commas so that its callers don't have to. */
#ifndef CHECK_PRINT_JSON_WRITER_H
#define CHECK_PRINT_JSON_WRITER_H

#include "text.h"

struct json {
	FILE *out;
	bool needs_comma;	/* a value has been written, so a comma precedes the next */
};

/* These write one piece of JSON. Inside an object, call json_key() before each value. */
void json_key(struct json *json, const char *key);
void json_open_object(struct json *json);
void json_close_object(struct json *json);
void json_open_array(struct json *json);
void json_close_array(struct json *json);
void json_string(struct json *json, const char *text);
/* A number, true, false or null, which is written without quotes. */
__printf(2, 3) void json_literal(struct json *json, const char *format, ...);
/* Start the next item of an array on a new line. */
void json_new_line(struct json *json);

/* These write a key and its value. NULL, an empty text and NOT_KNOWN are written as null. */
void json_put_null(struct json *json, const char *key);
void json_put_bool(struct json *json, const char *key, bool value);
void json_put_number(struct json *json, const char *key, long number);
void json_put_text(struct json *json, const char *key, const char *text);

/* The members "celsius" and "reason", which both JSON formats have. @limits has LIMIT_ bits. */
void json_put_thermal(struct json *json, long millidegrees, long limits, bool cool);

#endif
