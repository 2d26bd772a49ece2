#include "base/dates.h"

#include <ctype.h>
#include <libavutil/avstring.h>
#include <libavutil/parseutils.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static const char usual_form[] = "a date and time such as 2025-06-30T14:00:00, local or with Z or +02:00";

static bool has_zone(const char *iso) {
    const char *after_day = av_small_strptime(iso, "%Y - %m - %d", &(struct tm){0});
    return after_day && strpbrk(after_day, "Zz+-");
}

/* FFmpeg carries 30 February over into March, and moves an hour that summer time skips. */
static bool is_in_calendar(const char *text, time_t parsed) {
    struct tm given = {0}, local;
    const char *rest = av_small_strptime(text, "%Y - %m - %d", &given);
    const int day = given.tm_mday;
    timegm(&given);
    if (!rest || given.tm_mday != day)
        return false;
    rest += strspn(rest, "Tt ");
    return has_zone(text) || !av_small_strptime(rest, "%H:%M", &given) ||
           (localtime_r(&parsed, &local) && local.tm_hour == given.tm_hour && local.tm_min == given.tm_min);
}

static long offset_at(time_t unix_time) {
    struct tm local = {0};
    localtime_r(&unix_time, &local);
    return local.tm_gmtoff;
}

/* Of a time that the clock shows twice, mktime gives whichever is nearer to its last call's offset. */
static void choose_first_showing(date *local) {
    enum { DAY = 86400 };
    const time_t parsed = (time_t)floor(local->unix_time), shown = parsed + offset_at(parsed);
    const long before = offset_at(parsed - DAY), after = offset_at(parsed + DAY);
    local->is_repeated = before > after && offset_at(shown - before) == before && offset_at(shown - after) == after;
    if (local->is_repeated)
        local->unix_time += (double)(shown - before - parsed);
}

static const char *parse_iso(const char *text, date *out) {
    int64_t microseconds;
    /* FFmpeg would take a time of day alone as today's. */
    if (strspn(text, "0123456789") != 4 || text[4] != '-' || av_parse_time(&microseconds, text, false) < 0)
        return usual_form;
    *out = (date){.unix_time = (double)microseconds / 1e6};
    if (!is_in_calendar(text, (time_t)floor(out->unix_time)))
        return "a day that the month has, at a time that the local clock does not skip";
    if (!has_zone(text))
        choose_first_showing(out);
    return NULL;
}

/* Gives the text after the day, or NULL. strptime would also take a year of two digits. */
static const char *parse_day(const char *text, const char *form, struct tm *day) {
    *day = (struct tm){0};
    const char *rest = strptime(text, form, day);
    return rest && day->tm_year >= 70 && !(isdigit((unsigned char)*rest) && form[2] != '%') ? rest : NULL;
}

static const char *parse_any_day(const char *text, struct tm *day, bool *is_ambiguous) {
    static const char *const forms[] = {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d",  "%Y:%m:%d", "%Y%m%d",   "%d.%m.%Y",
                                        "%d %b %Y", "%d-%b-%Y", "%d. %b %Y", "%b %d %Y", "%b %d, %Y"};
    static const char *const either_way[][2] = {{"%d/%m/%Y", "%m/%d/%Y"}, {"%d-%m-%Y", "%m-%d-%Y"}};
    const char *rest = NULL, *after_weekday = strptime(text, "%a", day);
    text = after_weekday ? after_weekday + strspn(after_weekday, ", ") : text;
    for (size_t i = 0; !rest && i < COUNT(forms); i++)
        rest =
            strcmp(forms[i], "%Y%m%d") != 0 || strspn(text, "0123456789") >= 8 ? parse_day(text, forms[i], day) : NULL;
    for (size_t i = 0; !rest && i < COUNT(either_way); i++) {
        rest = parse_day(text, either_way[i][0], day);
        *is_ambiguous = rest && day->tm_mday <= 12 && day->tm_mday != day->tm_mon + 1;
        rest = rest ? rest : parse_day(text, either_way[i][1], day);
    }
    return rest;
}

/* Gives the text after it, which may be a fraction of a second and a zone. */
static const char *parse_time_of_day(const char *text, struct tm *time) {
    static const char *const forms[] = {"%I:%M:%S %p", "%I:%M %p", "%I %p",    "%H:%M:%S", "%H:%M",
                                        "%H-%M-%S",    "%H.%M.%S", "%H_%M_%S", "%Hh%M"};
    const size_t digits = strspn(text, "0123456789");
    const char *rest = NULL;
    for (size_t i = 0; !rest && i < COUNT(forms); i++) {
        *time = (struct tm){0};
        rest = strptime(text, digits == 6 ? "%H%M%S" : digits == 4 ? "%H%M" : forms[i], time);
    }
    return rest ? rest : *text ? NULL : text;
}

const char *parse_date(const char *text, date *out) {
    text += strspn(text, " ");
    const char *fault = parse_iso(text, out);
    if (fault != usual_form)
        return fault;
    struct tm day, time;
    bool is_ambiguous = false;
    const char *rest = parse_any_day(text, &day, &is_ambiguous);
    if (rest && is_ambiguous)
        return "a date whose day and month cannot be swapped, such as 2026-03-04 or 4 March 2026";
    if (!rest || !(rest = parse_time_of_day(rest + strspn(rest, " ,Tt_-"), &time)))
        return usual_form;
    char iso[64];
    const int fraction = *rest == '.' ? 1 + (int)strspn(rest + 1, "0123456789") : 0;
    const char *zone = rest + fraction + strspn(rest + fraction, " ");
    if (av_stristart(zone, "UTC", &zone) || av_stristart(zone, "GMT", &zone))
        zone = *zone ? zone : "Z";
    const int length =
        snprintf(iso, sizeof iso, "%04d-%02d-%02dT%02d:%02d:%02d%.*s%s", day.tm_year + 1900, day.tm_mon + 1,
                 day.tm_mday, time.tm_hour, time.tm_min, time.tm_sec, fraction, rest, zone);
    return length < (int)sizeof iso ? parse_iso(iso, out) : usual_form;
}

date date_in_name(const char *file) {
    static const char pattern[] = "(^|[^0-9])((19|20)[0-9]{2})[-_.]?([01][0-9])[-_.]?([0-3][0-9])[-_. T]*(at )?"
                                  "([0-2][0-9])[-_.:h]?([0-5][0-9])([-_.:m]?([0-5][0-9]))?(Z?)";
    const char *name = av_basename(file);
    regex_t dated;
    regmatch_t at[12];
    if (regcomp(&dated, pattern, REG_EXTENDED) != 0)
        return (date){.unix_time = NAN};
    const bool is_dated = regexec(&dated, name, COUNT(at), at, 0) == 0;
    regfree(&dated);
    if (!is_dated)
        return (date){.unix_time = NAN};
    char iso[32];
    date found;
    snprintf(iso, sizeof iso, "%.4s-%.2s-%.2sT%.2s:%.2s:%.2s%s", name + at[2].rm_so, name + at[4].rm_so,
             name + at[5].rm_so, name + at[7].rm_so, name + at[8].rm_so, at[10].rm_so < 0 ? "00" : name + at[10].rm_so,
             at[11].rm_eo > at[11].rm_so ? "Z" : "");
    return parse_iso(iso, &found) ? (date){.unix_time = NAN} : found;
}

void warn_of_repeated_time(warning_handler warnings, const char *input, date start) {
    if (start.is_repeated)
        send_warning(warnings,
                     "%s begins at a time that the local clock shows twice, when summer time ends. The first is "
                     "taken; for the second, give --recorded-at with its offset, as in 2025-10-26T02:30+01:00",
                     input);
}
