#include "settings/option.h"

#include "base/dates.h"
#include "base/secrets.h"

#include <ctype.h>
#include <errno.h>
#include <libavutil/eval.h>
#include <libavutil/parseutils.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SHOWN = 200 };

/* Both give NaN for anything else, which no range takes. */
static double number_in_json(const json_t *value) { return json_is_number(value) ? json_number_value(value) : NAN; }

static double number_in_text(const char *text) {
    char *end;
    const double number = strtod(text, &end);
    return end != text && !*end ? number : NAN;
}

static const char *flag_from_text(const option *entry, const char *text) { return "true or false"; }

static const char *flag_from_json(const option *entry, const json_t *value) {
    *(bool *)entry->target = json_is_true(value);
    return json_is_boolean(value) ? NULL : "true or false";
}

const option_type flag_option = {flag_from_text, flag_from_json};

static const char *keep_text(const option *entry, const char *text) {
    *(const char **)entry->target = text;
    return *text ? NULL : "more than an empty text";
}

const option_type text_option = {keep_text, NULL}, file_option = {keep_text, NULL};

static const char *set_int(const option *entry, double number) {
    if (!(number >= entry->low && number <= entry->high) || number != floor(number))
        return "a whole number";
    *(int *)entry->target = (int)number;
    return NULL;
}

static const char *int_from_text(const option *entry, const char *text) { return set_int(entry, number_in_text(text)); }
static const char *int_from_json(const option *entry, const json_t *value) {
    return set_int(entry, number_in_json(value));
}

const option_type int_option = {int_from_text, int_from_json};

static const char *set_number(const option *entry, double number) {
    *(double *)entry->target = number;
    return number >= entry->low && number <= entry->high ? NULL : "a number";
}

static const char *number_from_text(const option *entry, const char *text) {
    return set_number(entry, number_in_text(text));
}
static const char *number_from_json(const option *entry, const json_t *value) {
    return set_number(entry, number_in_json(value));
}

const option_type number_option = {number_from_text, number_from_json};

static const char *set_seed(const option *entry, int64_t seed) {
    *(uint64_t *)entry->target = seed;
    return seed >= 0 ? NULL : "a whole number from 0 to 2^63 - 1";
}

static const char *seed_from_text(const option *entry, const char *text) {
    char *end;
    errno = 0;
    const int64_t seed = strtoll(text, &end, 10);
    return set_seed(entry, isdigit((unsigned char)*text) && !*end && !errno ? seed : -1);
}

static const char *seed_from_json(const option *entry, const json_t *value) {
    return set_seed(entry, json_is_integer(value) ? json_integer_value(value) : -1);
}

const option_type seed_option = {seed_from_text, seed_from_json};

static const char *set_duration(const option *entry, double microseconds) {
    *(double *)entry->target = microseconds / 1e6;
    const double most = entry->high > 0 ? 1e6 * entry->high : (double)INT64_MAX;
    return microseconds >= 0 && microseconds <= most ? NULL : "a duration such as 1.5s or 00:00:01.5";
}

/* FFmpeg has neither minutes past 59 nor larger units than seconds. */
static const char *duration_from_text(const option *entry, const char *text) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}, {":00", 60}};
    int64_t microseconds;
    if (av_parse_time(&microseconds, text, true) >= 0)
        return set_duration(entry, (double)microseconds);
    char *unit;
    const double number = strtod(text, &unit);
    for (size_t i = 0; unit != text && i < COUNT(units); i++)
        if (strcasecmp(unit + strspn(unit, " "), units[i].name) == 0)
            return set_duration(entry, round(1e6 * number * units[i].seconds));
    return set_duration(entry, NAN);
}

/* Text is cut after six decimals, and so is a number, apart from its rounding error. */
static const char *duration_from_json(const option *entry, const json_t *value) {
    return set_duration(entry, floor(1e6 * number_in_json(value) * (1 + 1e-15)));
}

const option_type duration_option = {duration_from_text, duration_from_json};

static const char *set_bytes(const option *entry, double bytes) {
    *(double *)entry->target = bytes;
    return bytes >= 1000 ? NULL : "a size of at least 1kB, such as 500MB or 20GB";
}

static const char *bytes_from_text(const option *entry, const char *text) {
    char *end;
    const double size = av_strtod(text, &end);
    /* FFmpeg counts a final B as eight bits. */
    return set_bytes(entry, end == text || *end ? NAN : end[-1] == 'B' ? size / 8 : size);
}

static const char *bytes_from_json(const option *entry, const json_t *value) {
    return set_bytes(entry, number_in_json(value));
}

const option_type bytes_option = {bytes_from_text, bytes_from_json};

static const char *date_from_text(const option *entry, const char *text) {
    *(date *)entry->target = (date){.unix_time = TIME_FROM_NAME};
    return strcasecmp(text, "name") == 0 || strcasecmp(text, "filename") == 0 ? NULL : parse_date(text, entry->target);
}

const option_type date_option = {date_from_text, NULL};

static const char *size_from_text(const option *entry, const char *text) {
    int *size = entry->target;
    const bool valid = av_parse_video_size(&size[0], &size[1], text) >= 0;
    return valid && size[0] <= TRIPOD_MAX_SIDE && size[1] <= TRIPOD_MAX_SIDE
               ? NULL
               : "a size such as 1920x1080, with sides of at most 32768";
}

const option_type size_option = {size_from_text, NULL};

bool choose_name(const option *entry, const char *const *names, const char *text) {
    for (unsigned i = 0; names[i]; i++)
        if (strcasecmp(text, names[i]) == 0) {
            *(unsigned *)entry->target = i;
            return true;
        }
    return false;
}

/* Names must be whole: an abbreviation would break when an option is added. */
const option *find_option(const option *const *tables, const char *word, size_t length) {
    for (; *tables; tables++)
        for (const option *entry = *tables; entry->name; entry++)
            if ((strlen(entry->name) == length && strncmp(entry->name, word, length) == 0) ||
                (entry->letter && strcmp(entry->letter, word) == 0))
                return entry;
    return NULL;
}

outcome refuse_value(const option *entry, const char *what, const char *shown, const char *expected) {
    char range[64] = "";
    if (entry->low < entry->high)
        snprintf(range, sizeof range, " from %.15g to %.15g", entry->low, entry->high);
    if (!entry->value)
        return fail(TRIPOD_WRONG_USAGE, "%s must be %s", what, expected);
    /* A long value must leave room for the cause. Its secrets go first, since a cut would disguise them. */
    char value[4096];
    snprintf(value, sizeof value, "%s", shown);
    hide_secrets(value);
    return fail(TRIPOD_WRONG_USAGE, "%s is '%.*s%s', but must be %s%s", what, LONGEST_SHOWN, value,
                strlen(value) > LONGEST_SHOWN ? "..." : "", expected, range);
}
