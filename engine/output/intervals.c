/* intervals.csv and occupancy.csv: the crossings and the visits in each bin of time. Both are replaced whole. */
#include "base/csv_writer.h"
#include "output/bins.h"
#include "output/folder.h"
#include "output/outputs.h"
#include "settings/counting.h"

#include <inttypes.h>
#include <libavutil/common.h>
#include <libavutil/mem.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const file_names[] = {INTERVALS_TABLE, OCCUPANCY_TABLE, NULL};

static int by_name(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

/* Those that were asked for and those that have crossed, sorted, or else the one that a track without a name has. */
static const char **list_classes(const record *next, int *count) {
    const labels *crossed = &next->summary->sums.classes, *known = next->camera->classes;
    const char **names = calloc(crossed->count + known->count + 1, sizeof *names);
    *count = 0;
    for (int i = 0; names && i < crossed->count; i++)
        names[(*count)++] = crossed->names[i];
    for (int i = 0; names && next->camera->settings->objects.classes.count && i < known->count; i++)
        if (index_of_class(crossed, known->names[i]) < 0)
            names[(*count)++] = known->names[i];
    if (names && !*count)
        names[(*count)++] = next->camera->unnamed_class;
    if (names)
        qsort(names, *count, sizeof *names, by_name);
    return names;
}

static void print_bin_counts(FILE *table, const record *next, const time_bin *bin, const char **classes,
                             int class_count, const int64_t *counts) {
    const camera_settings *settings = next->camera->settings;
    const short_text start = as_date(bin->start_time), end = as_date(bin->end_time);
    for (int line = 0; line < (int)settings->lines.count; line++)
        for (tripod_direction direction = TRIPOD_TO_LEFT; direction <= TRIPOD_TO_RIGHT; direction++)
            for (int i = 0; i < class_count; i++)
                fprintf(table, "%.3f,%.3f,%s,%s,%s,%" PRId64 ",%.3f,%s,%s\n", bin->start_s, bin->end_s,
                        as_csv(settings->lines.names[line]).text,
                        as_csv(direction_name(settings, line, direction)).text, as_csv(classes[i]).text, *counts++,
                        bin->watched_s, start.text, end.text);
}

static int by_time(const void *first, const void *second) {
    return FFDIFFSIGN(*(const double *)first, *(const double *)second);
}

static outcome print_intervals(FILE *table, const record *next, const bin_list *bins) {
    const totals *sums = &next->summary->sums;
    int class_count;
    const char **classes = list_classes(next, &class_count);
    const size_t cells = 2 * next->camera->settings->lines.count * class_count;
    int64_t *counts = calloc(cells + 1, sizeof *counts);
    counted_crossing *sorted = calloc(sums->crossing_count + 1, sizeof *sorted);
    const bool has_memory = classes && counts && sorted;
    if (has_memory && sums->crossing_count)
        qsort(memcpy(sorted, sums->crossings, sums->crossing_count * sizeof *sorted), sums->crossing_count,
              sizeof *sorted, by_time);
    fputs(INTERVALS_HEADER, table);
    for (int bin = 0, i = 0; has_memory && cells && bin < bins->count; bin++) {
        memset(counts, 0, cells * sizeof *counts);
        for (; i < sums->crossing_count && bin_at(bins, sorted[i].time_s) == bin; i++) {
            const char **found =
                bsearch(&sums->classes.names[sorted[i].class_index], classes, class_count, sizeof *classes, by_name);
            counts[(2 * sorted[i].line + sorted[i].direction) * (ptrdiff_t)class_count + (found - classes)]++;
        }
        print_bin_counts(table, next, &bins->items[bin], classes, class_count, counts);
    }
    free(classes);
    free(counts);
    free(sorted);
    return has_memory ? DONE : out_of_memory();
}

/* Someone enters a zone or leaves it. */
typedef struct change {
    double time_s;
    int zone, step;
} change;

/* A visit includes its last moment, so entering comes first. */
static int in_order(const void *first, const void *second) {
    const change *a = first, *b = second;
    return a->time_s != b->time_s ? FFDIFFSIGN(a->time_s, b->time_s) : b->step - a->step;
}

static change *list_changes(const totals *sums, size_t *count) {
    *count = 2 * ((size_t)sums->visit_count + sums->ongoing_count);
    change *changes = calloc(*count + 1, sizeof *changes), *at = changes;
    for (int i = 0; changes && i < sums->visit_count + sums->ongoing_count; i++) {
        const counted_visit *visit = i < sums->visit_count ? &sums->visits[i] : &sums->ongoing[i - sums->visit_count];
        *at++ = (change){visit->enter_s, visit->zone, 1};
        *at++ = (change){fmax(visit->leave_s, visit->enter_s), visit->zone, -1};
    }
    if (changes)
        qsort(changes, *count, sizeof *changes, in_order);
    return changes;
}

typedef struct zone_state {
    int inside, most;
    double since_s, seconds;
} zone_state;

/* A visit goes on over a pause in a recording, but that time does not count. */
static void move_on(zone_state *zone, const totals *sums, double time_s) {
    double seconds = time_s - zone->since_s;
    for (int i = 0; zone->inside && seconds > 0 && i < sums->unwatched_count; i++)
        seconds -= fmax(fmin(sums->unwatched[i].end_s, time_s) - fmax(sums->unwatched[i].start_s, zone->since_s), 0);
    zone->seconds += zone->inside * fmax(seconds, 0);
    zone->since_s = fmax(zone->since_s, time_s);
}

static outcome print_occupancy(FILE *table, const record *next, const bin_list *bins) {
    const shape_list *names = &next->camera->settings->zones;
    const totals *sums = &next->summary->sums;
    size_t count, done = 0;
    change *changes = list_changes(sums, &count);
    zone_state *zones = calloc(names->count + 1, sizeof *zones);
    const bool has_memory = changes && zones;
    fputs(OCCUPANCY_HEADER, table);
    for (const time_bin *bin = bins->items; has_memory && bin < bins->items + bins->count; bin++) {
        for (; done < count && changes[done].time_s < bin->start_s; done++)
            zones[changes[done].zone].inside += changes[done].step;
        for (zone_state *zone = zones; zone < zones + names->count; zone++)
            *zone = (zone_state){zone->inside, zone->inside, bin->start_s, 0};
        for (; done < count && changes[done].time_s < bin->end_s; done++) {
            zone_state *zone = &zones[changes[done].zone];
            move_on(zone, sums, changes[done].time_s);
            zone->inside += changes[done].step;
            zone->most = FFMAX(zone->most, zone->inside);
        }
        for (size_t i = 0; i < names->count; i++) {
            move_on(&zones[i], sums, bin->end_s);
            fprintf(table, "%.3f,%.3f,%s,", bin->start_s, bin->end_s, as_csv(names->names[i]).text);
            if (bin->watched_s > 0)
                fprintf(table, "%.4f,%d", zones[i].seconds / bin->watched_s, zones[i].most);
            fprintf(table, "%s,%.3f,%s,%s\n", bin->watched_s > 0 ? "" : ",", bin->watched_s,
                    as_date(bin->start_time).text, as_date(bin->end_time).text);
        }
    }
    free(changes);
    free(zones);
    return has_memory ? DONE : out_of_memory();
}

static outcome write_table(const record *next, const char *name, const bin_list *bins,
                           outcome (*print)(FILE *table, const record *next, const bin_list *bins)) {
    replacement file;
    TRY(start_replacing(join_path(next->summary->folder.text, name).text, &file));
    outcome printed = print(file.draft, next, bins);
    return worse(printed, finish_replacing(&file));
}

/* The state is the end of the bin in which they were last written. A live camera writes them at each new one too. */
static outcome write_intervals(void *state, record *next) {
    double *bin_end = state;
    if (next->type != REPORT_RECORD && (next->type != SUMMARY_RECORD || end_of_bin(next) == *bin_end))
        return DONE;
    bin_list bins = {0};
    outcome result = list_bins(next, &bins);
    result = result == DONE ? write_table(next, INTERVALS_TABLE, &bins, print_intervals) : result;
    result = result == DONE ? write_table(next, OCCUPANCY_TABLE, &bins, print_occupancy) : result;
    av_free(bins.items);
    *bin_end = result == DONE ? end_of_bin(next) : NAN;
    return result;
}

const output_type intervals_output = {sizeof(double), file_names, .take = write_intervals, .is_recounted = true};
