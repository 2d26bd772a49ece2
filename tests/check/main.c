/* The checker: compares every version of every kernel with the reference, on random cases. */
#include "checks.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: tripod-check [--device cpu|cuda[:N]|opencl[:N]]... [--seed N] [--rounds N] [--longest PX]\n"
    "                    [--trust] [CHECK...]\n"
    "Without --device it takes every device there is. To repeat a failure, give its seed and --rounds 1.\n"
    "--trust runs kernels on a device that does not claim the exact arithmetic that they need.\n";

#define LIST_CHECK(name) {#name, check_##name},
static const struct {
    const char *name;
    check *run;
} checks[] = {CHECKS(LIST_CHECK)};

typedef struct version {
    char name[64];
    tripod_context *ctx;
} version;

typedef struct checker {
    version versions[32]; /* The first is the reference. */
    size_t version_count;
    u64 seed;
    int rounds, longest;
    int passed, failed;
} checker;

static void add_version(checker *all, const char *device, const char *level, int threads) {
    tripod_context_params params;
    tripod_context_defaults(&params, sizeof params);
    params.device = device;
    params.cpu_level = level;
    params.threads = threads;
    tripod_message why = {"too many devices"};
    version *added = &all->versions[all->version_count];
    if (all->version_count++ == TP_COUNT(all->versions) || tripod_context_create(&params, &added->ctx, &why)) {
        fprintf(stderr, "tripod-check: %s\n", why.text);
        exit(2);
    }
    /* Small pictures must reach the threads too. */
    added->ctx->bytes_per_thread = 1;
    snprintf(added->name, sizeof added->name, threads > 1 ? "%s x%d" : "%s",
             level ? level : added->ctx->device.info.name, threads);
    if (threads == 1)
        printf("%-10s %s\n", added->name, added->ctx->device.info.description);
}

static void add_device(checker *all, const char *device) {
    if (strcmp(device, "cpu") != 0) {
        add_version(all, device, NULL, 1);
        return;
    }
    int best;
    tp_choose_cpu_level(&(tripod_message){0}, NULL, &best);
    for (int level = 1; level <= best; level++)
        add_version(all, device, tp_cpu_level_name(level), 1);
    add_version(all, device, "scalar", 2);
    add_version(all, device, tp_cpu_level_name(best), 5);
    if (best + 1 < TP_CPU_LEVELS)
        printf("%-10s not checked: this processor lacks it\n", tp_cpu_level_name(best + 1));
}

static void add_listed(const tripod_device_info *info, void *all) {
    if (info->available)
        add_device(all, info->name);
    else
        printf("%-10s not checked: %s\n", info->name, info->description);
}

static tripod_status run_trial(const checker *all, size_t which, check *run, u64 seed, trial *t) {
    *t = (trial){.ctx = all->versions[which].ctx, .seed = seed, .longest = all->longest};
    const tripod_status status = run(t);
    end_trial(t);
    return status;
}

/* NULL if the version agrees with the reference. */
static const char *find_fault(const trial *expected, const trial *got, tripod_status status, char *text, size_t room) {
    if (status != TRIPOD_OK)
        return tripod_context_message(got->ctx);
    if (!got->record_size)
        return "it recorded nothing";
    size_t at = 0;
    while (at < TP_MIN(expected->record_size, got->record_size) && expected->record[at] == got->record[at])
        at++;
    snprintf(text, room, "byte %zu of %zu differs", at, expected->record_size);
    return at == expected->record_size && at == got->record_size ? NULL : text;
}

static void run_check(checker *all, const char *name, check *run) {
    bool broken[TP_COUNT(all->versions)] = {0};
    for (u64 seed = all->seed; seed < all->seed + all->rounds && !broken[0]; seed++) {
        trial trials[2] = {0};
        for (size_t i = 0; i < all->version_count; i++) {
            if (broken[i] || broken[0])
                continue;
            trial *got = &trials[i > 0];
            char text[64];
            const char *fault = find_fault(trials, got, run_trial(all, i, run, seed, got), text, sizeof text);
            if (fault)
                printf("FAILED %s on %s, seed %" PRIu64 " (%s): %s\n", name, all->versions[i].name, seed,
                       got->description, fault);
            broken[i] = fault != NULL;
            if (i)
                free(got->record);
        }
        free(trials[0].record);
    }
    printf("%-14s", name);
    for (size_t i = 1; i < all->version_count; i++) {
        const bool good = !broken[i] && !broken[0];
        printf("  %s %s", all->versions[i].name, good ? "ok" : "FAILED");
        ++*(good ? &all->passed : &all->failed);
    }
    puts("");
}

static bool run_named(checker *all, const char *name) {
    bool any = false;
    for (size_t i = 0; i < TP_COUNT(checks); i++)
        if (!name || strcmp(name, checks[i].name) == 0) {
            run_check(all, checks[i].name, checks[i].run);
            any = true;
        }
    if (!any)
        fprintf(stderr, "tripod-check: there is no check named %s\n", name);
    return any;
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"device", 1, NULL, 'd'}, {"seed", 1, NULL, 's'},
                                            {"rounds", 1, NULL, 'r'}, {"longest", 1, NULL, 'l'},
                                            {"trust", 0, NULL, 't'},  {0}};
    bool trusts = false;
    checker all = {.seed = 1, .rounds = 42, .longest = 1100};
    setvbuf(stdout, NULL, _IOLBF, 0);
    add_version(&all, "cpu", "scalar", 1);
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'd')
            add_device(&all, optarg);
        else if (option == 's')
            all.seed = strtoull(optarg, NULL, 10);
        else if (option == 'r' || option == 'l')
            *(option == 'r' ? &all.rounds : &all.longest) = (int)strtol(optarg, NULL, 10);
        trusts |= option == 't';
        if (option == '?' || all.rounds < 1 || all.longest < 1) {
            fputs(usage, stderr);
            exit(2);
        }
    }
    if (all.version_count == 1)
        tripod_list_devices(add_listed, &all);
    for (size_t i = 0; trusts && i < all.version_count; i++)
        all.versions[i].ctx->device.features = TP_HAS_EVERYTHING;

    bool known = optind < argc || run_named(&all, NULL);
    for (int i = optind; i < argc; i++)
        known &= run_named(&all, argv[i]);
    for (size_t i = 0; i < all.version_count; i++)
        tripod_context_destroy(all.versions[i].ctx);
    printf("%d passed, %d failed\n", all.passed, all.failed);
    return !known ? 2 : all.failed > 0;
}
