/* Gentle AdaBoost. Each tree chooses among a fresh draw of features, on a draw of samples that favours heavy ones. */
#include "train/boost.h"

#include "core/random.h"

enum { CANDIDATES = 768, MOST_DRAWN = 8192, USUAL_DRAWN = 4000, LEVELS = 256 };
static const double learning_rate = 0.25;

typedef struct split {
    float gain;
    int level; /* The first that passes. */
} split;

typedef struct candidate {
    tp_test test;
    int lowest;
    float levels_per_unit;
    split splits[2];
    u8 levels[MOST_DRAWN];
} candidate;

typedef struct boosting {
    const tp_samples *samples;
    float *scores, *weights;
    u8 *leaves;
    int drawn, drawn_samples[MOST_DRAWN];
    float drawn_weights[MOST_DRAWN];
    u8 groups[MOST_DRAWN]; /* Twice the side of the root, plus 1 for a negative. */
    bool has_root;
    candidate *candidates;
} boosting;

static tp_test draw_feature(const tp_window *window, u32 key) {
    u32 draws = 0;
#define BELOW(count) tp_random_below(tp_mix(key + draws++), count)
    tp_test test = {.channel = (u16)BELOW(CHANNELS)};
    /* The product of two draws favours small boxes, of which more are distinct. */
    do {
        test.width = (u16)(1 + BELOW(window->width));
        test.width = (u16)(1 + BELOW(test.width));
        test.height = (u16)(1 + BELOW(window->height));
        test.height = (u16)(1 + BELOW(test.height));
    } while (test.width * test.height > LARGEST_FEATURE);
    test.left = (u16)BELOW(window->width - test.width + 1);
    test.top = (u16)BELOW(window->height - test.height + 1);
#undef BELOW
    return test;
}

/* Each class starts with half of the weight. */
static void weigh_samples(boosting *work) {
    const tp_samples *samples = work->samples;
    const double start[] = {1.0 / (samples->first_negative - samples->first_positive),
                            1.0 / (samples->count - samples->first_negative)};
    double total = 0, least_margin = INFINITY;
    for (int i = samples->first_positive; i < samples->count; i++)
        /* Not fmin, on which GCC 12 for Arm crashes. */
        least_margin = TP_MIN(least_margin, i < samples->first_negative ? work->scores[i] : -work->scores[i]);
    for (int i = samples->first_positive; i < samples->count; i++) {
        const bool negative = i >= samples->first_negative;
        total += work->weights[i] =
            (float)(start[negative] * exp(fmax(least_margin + (negative ? work->scores[i] : -work->scores[i]), -40)));
    }
    for (int i = samples->first_positive; i < samples->count; i++)
        work->weights[i] = (float)(work->weights[i] / total);
}

/* A light sample is drawn with a chance in step with its weight, and then stands for those that were not. */
static void draw_samples(boosting *work, u32 key) {
    const tp_samples *samples = work->samples;
    const float certain = 1.F / USUAL_DRAWN;
    work->drawn = 0;
    for (int i = samples->first_positive; i < samples->count && work->drawn < MOST_DRAWN; i++)
        if (work->weights[i] > certain * 0x1p-32F * (float)tp_mix(key + i)) {
            work->drawn_samples[work->drawn] = i;
            work->drawn_weights[work->drawn] = fmaxf(work->weights[i], certain);
            work->groups[work->drawn++] = i >= samples->first_negative;
        }
}

static void quantise(const boosting *work, candidate *each) {
    const tp_feature_rows rows = tp_rows_of(work->samples, &each->test);
    u16 values[MOST_DRAWN], lowest = UINT16_MAX, highest = 0;
    for (int i = 0; i < work->drawn; i++)
        values[i] = tp_feature_value(rows, work->drawn_samples[i]);
    for (int i = 0; i < work->drawn; i++) {
        lowest = TP_MIN(lowest, values[i]);
        highest = TP_MAX(highest, values[i]);
    }
    const float levels_per_unit = (float)LEVELS / (float)(highest - lowest + 1);
    each->lowest = lowest;
    each->levels_per_unit = levels_per_unit;
    for (int i = 0, count = work->drawn; i < count; i++)
        each->levels[i] = (u8)((float)(values[i] - lowest) * levels_per_unit);
}

/* By least squares, from the weights of positives and of negatives at each level. */
static split best_split(const float *positives, const float *negatives) {
    float total = 0, balance = 0, below = 0, balance_below = 0;
    for (int level = 0; level < LEVELS; level++) {
        total += positives[level] + negatives[level];
        balance += positives[level] - negatives[level];
    }
    split best = {-1, 0};
    for (int level = 0; level < LEVELS; level++) {
        const float balance_above = balance - balance_below;
        const float gain =
            balance_below * balance_below / (below + 1e-3F) + balance_above * balance_above / (total - below + 1e-3F);
        best = gain > best.gain ? (split){gain, level} : best;
        below += positives[level] + negatives[level];
        balance_below += positives[level] - negatives[level];
    }
    return best;
}

static void try_candidates(const void *arg, s64 begin, s64 end, void *scratch) {
    const boosting *work = arg;
    for (candidate *each = work->candidates + begin; each < work->candidates + end; each++) {
        if (!work->has_root)
            quantise(work, each);
        float weights[4][LEVELS] = {0};
        for (int i = 0; i < work->drawn; i++)
            weights[work->groups[i]][each->levels[i]] += work->drawn_weights[i];
        for (int side = 0; side <= work->has_root; side++)
            each->splits[side] = best_split(weights[2 * side], weights[2 * side + 1]);
    }
}

static const candidate *choose(const boosting *work, int side, tp_test *test) {
    const candidate *best = work->candidates;
    for (const candidate *each = best; each < work->candidates + CANDIDATES; each++)
        best = each->splits[side].gain > best->splits[side].gain ? each : best;
    *test = best->test;
    const float value = (float)best->lowest + (float)best->splits[side].level / best->levels_per_unit;
    test->threshold = (value - SAMPLE_SLACK) / SAMPLE_UNIT;
    return best;
}

static void set_leaves(boosting *work, tp_tree *tree) {
    const tp_samples *samples = work->samples;
    double weights[4][2] = {0};
    tp_find_leaves(samples, tree, samples->count, work->leaves);
    for (int i = samples->first_positive; i < samples->count; i++)
        weights[work->leaves[i]][i >= samples->first_negative] += work->weights[i];
    for (int i = 0; i < 4; i++)
        tree->leaves[i] =
            (float)(learning_rate * (weights[i][0] - weights[i][1]) / (weights[i][0] + weights[i][1] + 1e-3));
    for (int i = 0; i < samples->count; i++)
        work->scores[i] += tree->leaves[work->leaves[i]];
}

static tripod_status grow_tree(tripod_context *ctx, boosting *work, u32 key, tp_tree *tree) {
    weigh_samples(work);
    draw_samples(work, tp_mix(key));
    for (u32 i = 0; i < CANDIDATES; i++)
        work->candidates[i].test = draw_feature(&work->samples->window, tp_mix(key + 1 + i));
    work->has_root = false;
    TP_TRY(tp_parallel(ctx, try_candidates, work, CANDIDATES, 8 * (s64)work->samples->count, 0));
    const candidate *root = choose(work, 0, &tree->tests[0]);
    for (int i = 0; i < work->drawn; i++)
        work->groups[i] += 2 * (root->levels[i] >= root->splits[0].level);
    work->has_root = true;
    TP_TRY(tp_parallel(ctx, try_candidates, work, CANDIDATES, 8 * (s64)work->drawn, 0));
    for (int side = 0; side < 2; side++)
        choose(work, side, &tree->tests[1 + side]);
    set_leaves(work, tree);
    return TRIPOD_OK;
}

tripod_status tp_boost(tripod_context *ctx, const tp_samples *samples, const tripod_trainer_params *params, int round,
                       tp_tree *trees, int count) {
    tp_buffer memory = {0};
    const size_t each_sample = 2 * sizeof(float) + 1;
    TP_TRY(tp_reserve(ctx, &memory, TP_ON_HOST,
                      sizeof(boosting) + CANDIDATES * sizeof(candidate) + samples->count * each_sample));
    boosting *work = memory.memory;
    work->samples = samples;
    work->candidates = (candidate *)(work + 1);
    work->scores = (float *)(work->candidates + CANDIDATES);
    work->weights = work->scores + samples->count;
    work->leaves = (u8 *)(work->weights + samples->count);
    tripod_status status = TRIPOD_OK;
    for (int i = 0; i < count && status == TRIPOD_OK; i++) {
        status = grow_tree(ctx, work, tp_random(params->seed, i, 1000 + round), &trees[i]);
        if (status == TRIPOD_OK && params->progress && params->progress(params->user, i + 1, count))
            status = TP_ERROR(ctx, TRIPOD_CANCELLED, "training was cancelled");
    }
    tp_release(ctx, &memory);
    return status;
}
