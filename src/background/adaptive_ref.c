/* The adaptive model, one pixel or block at a time. Its stages come in the order in which a frame passes them. It keeps
 * its state where the tuned stages do, and adaptive.h says what each map and picture holds. */
#include "background/global_change.h"

#include <stdlib.h>

/* Brightness and two colour differences, which are 128 for gray. */
typedef struct color {
    int of[3];
} color;

typedef const adaptive_view *model;

static u8 *byte_at(model m, int plane, int x, int y) { return plane_at(m, plane, x, y); }
static u32 *word_at(model m, int map, int column, int row) { return (u32 *)map_at(m, map, 4 * column, row); }
static int low_half(u32 word) { return (int)(word & 0xffff); }
static int high_half(u32 word) { return (int)(word >> 16); }
static int to_byte(int value) { return TP_CLAMP(value, 0, 255); }
static int share_of(int value, int sixteenths) { return to_byte(value * sixteenths / 16); }

static color color_at(model m, int picture, int x, int y) {
    color found = {{128, 128, 128}};
    for (int c = 0; c < m->colors; c++)
        found.of[c] = *byte_at(m, plane_of(m, picture) + c, x, y);
    return found;
}

static void set_color(model m, int picture, int x, int y, color value) {
    for (int c = 0; c < m->colors; c++)
        *byte_at(m, plane_of(m, picture) + c, x, y) = (u8)to_byte(value.of[c]);
}

static int tint_between(color a, color b) { return abs(a.of[1] - b.of[1]) + abs(a.of[2] - b.of[2]); }
static int distance_between(color a, color b) { return to_byte(abs(a.of[0] - b.of[0]) + tint_between(a, b)); }
static color unpacked(u32 means) {
    return (color){{(int)(means & 255), (int)(means >> 8 & 255), (int)(means >> 16 & 255)}};
}
static u32 packed_means(color sums) { return (u32)(sums.of[0] / 16 | sums.of[1] / 16 << 8 | sums.of[2] / 16 << 16); }

static void add_color(color *sums, color value) {
    for (int c = 0; c < 3; c++)
        sums->of[c] += value.of[c];
}

/* Is this a pixel of the model that the shifted frame shows? */
static bool is_seen(model m, int x, int y) {
    const int frame_x = x - m->state->dx, frame_y = y - m->state->dy;
    return TP_MIN(x, frame_x) >= 0 && TP_MAX(x, frame_x) < m->job->width && TP_MIN(y, frame_y) >= 0 &&
           TP_MAX(y, frame_y) < m->job->height;
}

static u32 sum_of_blocks(model m, int map, int column, int row, int reach) {
    u32 sum = 0;
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
            sum += *word_at(m, map, column + dx, row + dy);
    return sum;
}

#define EACH_PIXEL(x, y, column, row)               \
    for (int y = 4 * (row); y < 4 * (row) + 4; y++) \
        for (int x = 4 * (column); x < 4 * (column) + 4; x++)

#define STAGE(name, function)                                                  \
    void tp_##name##_ref(const void *job, s64 begin, s64 end, void *scratch) { \
        const adaptive_view m = view_on_host(job);                             \
        for (int row = (int)begin; row < end; row++)                           \
            for (int column = 0; 4 * column < m.job->width; column++)          \
                function(&m, column, row);                                     \
    }

/* 1. The camera's shift is the one at which the probe points fit the scene best. global_change.h, which is plain code
 * too, then chooses the frame's action. */

void tp_cost_shifts_ref(const void *job, s64 begin, s64 end, void *scratch) {
    const adaptive_view m = view_on_host(job);
    const int reach = m.job->reach;
    for (int row = (int)begin; row < end; row++)
        for (int i = 0; i < PROBE_POINTS; i++) {
            const probe_point point = draw_point(m.job, i);
            const u8 *scene = byte_at(&m, plane_of(&m, PREDICTED), point.x - reach, point.y + row - reach);
            int now[3];
            frame_colors(&m, point, now);
            for (int column = 0; column < 2 * reach; column++)
                m.state->costs[row][column] =
                    (i ? m.state->costs[row][column] : 0) + TP_MIN(abs(scene[column] - now[0]), SHIFT_CAP);
        }
}

void tp_plan_frame_ref(const void *job, s64 begin, s64 end, void *scratch) { plan_on_host(job); }

/* 2. The frame is shifted onto the model, and each block that still looks like the background reports its light. */

static color frame_color(model m, int x, int y) {
    color found;
    frame_colors(m, (probe_point){x - m->state->dx, y - m->state->dy}, found.of);
    return found;
}

static int brightest_channel(model m, int x, int y) {
    const u8 *pixel = m->frame + (y - m->state->dy) * m->job->frame.stride + (x - m->state->dx) * m->job->channels;
    return m->colors == 1 ? pixel[0] : TP_MAX(pixel[0], TP_MAX(pixel[1], pixel[2]));
}

/* No one change of light fits every pixel. Background that is then a little off, or further where it is or was too
 * bright to measure, starts anew from the frame. */
static color relit_scene(model m, int x, int y, color scene) {
    const light_change *change = &m->state->light;
    color lit = scene;
    for (int c = 0; c < m->colors; c++)
        lit.of[c] = relit(scene.of[c], change->gains[c], change->offsets[c]);
    if (!is_seen(m, x, y))
        return lit;
    const color now = frame_color(m, x, y);
    if (change->action == RECOLOUR)
        lit = (color){{lit.of[0], now.of[1], now.of[2]}};
    const int was_brightest = scene.of[0] + TP_MAX(TP_MAX(scene.of[1], scene.of[2]) - 128, 0);
    const bool is_clipped = TP_MAX(brightest_channel(m, x, y), was_brightest) > CLIPPED;
    const int error = distance_between(now, lit),
              most = is_clipped ? 3 * RELIT_ERROR : RELIT_ERROR + abs(lit.of[0] - scene.of[0]) / 2;
    return !*byte_at(m, CLEAN_MASK, x, y) && error > LEAST_RELIT_ERROR && error < most ? now : lit;
}

static void align_block(model m, int column, int row) {
    const int action = m->state->light.action;
    color sums = {{0}}, scene_sums = {{0}};
    int unlit = 0;
    EACH_PIXEL(x, y, column, row) {
        color scene = color_at(m, PREDICTED, x, y);
        if (action == RELIGHT || action == RECOLOUR)
            scene = relit_scene(m, x, y, scene);
        const color now = is_seen(m, x, y) ? frame_color(m, x, y) : scene;
        set_color(m, CURRENT, x, y, now);
        if (action == RELEARN)
            scene = now;
        if (is_rebased(action))
            set_color(m, MEDIAN, x, y, scene);
        if (is_seen(m, x, y)) {
            add_color(&sums, now);
            add_color(&scene_sums, scene);
            unlit += color_at(m, MEDIAN, x, y).of[0];
        }
    }
    const int tolerance = *word_at(m, HELD_FRAMES, column, row) ? HELD_LIGHT_TOLERANCE : LIGHT_TOLERANCE;
    const int apart = abs(sums.of[0] - scene_sums.of[0]) + tint_between(sums, scene_sums);
    const bool is_background = apart < (scene_sums.of[0] + 16 * LIGHT_OFFSET) * tolerance / 128;
    *word_at(m, LIGHT_SUMS, column, row) = is_background ? (u32)(sums.of[0] | unlit << 16) : 0;
    *word_at(m, MEANS, column, row) = packed_means(sums);
}
STAGE(align_blocks, align_block)

/* 3. A window's gain is the ratio of the frame to the median over those blocks. Where an object hides them, it comes
 * from the windows around, as they were a frame ago. The last frame's votes on outlines are summed here too, and an
 * object's votes spread through the foreground, so that they also speak for its inner parts. */

static void pool_window(model m, int column, int strip) {
    static const int neighbours[4][2] = {{-4, 0}, {4, 0}, {0, -1}, {0, 1}};
    const int now = m->job->parity, last = !now;
    u32 light = 0, unlit = 0, votes = 0, around = 0;
    for (int row = 4 * strip - 4; row < 4 * strip + 4; row++)
        for (int dx = -4; dx <= 4; dx++) {
            const u32 sums = *word_at(m, LIGHT_SUMS, column + dx, row);
            light += (5 - abs(dx)) * low_half(sums);
            unlit += (5 - abs(dx)) * high_half(sums);
            votes += *word_at(m, OUTLINE_VOTES, column + dx, row);
        }
    int support = high_half(votes) - low_half(votes);
    for (int i = 0; i < 4; i++) {
        const int other_column = column + neighbours[i][0], other_strip = strip + neighbours[i][1];
        const u32 gain = *word_at(m, GAIN + last, other_column, other_strip); /* 0 beyond the picture. */
        around += is_rebased(m->state->light.action) ? UNIT_GAIN
                  : gain                             ? gain
                                                     : *word_at(m, GAIN + last, column, strip);
        support = TP_MAX(support, (int)*word_at(m, SUPPORT + last, other_column, other_strip) * SUPPORT_SHARE / 16);
    }
    const u32 weight = unlit + 4 * GAIN_PRIOR;
    const u32 gain = (light * UNIT_GAIN + around * m->state->drift / UNIT_GAIN * GAIN_PRIOR + weight / 2) / weight;
    const bool is_held = *word_at(m, HELD_FRAMES, column, 4 * strip - 1) || *word_at(m, HELD_FRAMES, column, 4 * strip);
    *word_at(m, GAIN + now, column, strip) = TP_CLAMP(gain, LEAST_GAIN, MOST_GAIN);
    *word_at(m, SUPPORT + now, column, strip) = is_held ? support : 0;
    *word_at(m, STRIP_VOTES, column, strip) = votes;
}
STAGE(pool_strips, pool_window)

/* In 128ths, between the strips above and below. */
static int block_gain(model m, int column, int row) {
    const int map = GAIN + m->job->parity, lower = 2 * (row % 4) + 1;
    return (int)(*word_at(m, map, column, row / 4) * (8 - lower) + *word_at(m, map, column, row / 4 + 1) * lower + 32) /
           64;
}

static color with_gain(color value, int gain) {
    color lit = {{to_byte((value.of[0] * gain + 64) / 128)}};
    for (int c = 1; c < 3; c++) {
        const int size = (abs(value.of[c] - 128) * gain + 64) / 128;
        lit.of[c] = to_byte(value.of[c] < 128 ? 128 - size : 128 + size);
    }
    return lit;
}

/* 4. A pixel's evidence is how far it lies outside its spread around the predicted scene. A shadow keeps the colour and
 * some of the brightness. So may a gray coat, which is why some evidence stays. */

static int evidence_at(model m, int x, int y, bool is_very_restless, bool *is_shaded) {
    const color now = color_at(m, CURRENT, x, y), scene = color_at(m, PREDICTED, x, y);
    const int darker = scene.of[0] - now.of[0], lit = TP_MAX(scene.of[0] - SHADOW_FLOOR, 0);
    int excess[3] = {0};
    for (int c = 0; c < m->colors; c++) {
        const int spread = color_at(m, now.of[c] > scene.of[c] ? ABOVE : BELOW, x, y).of[c];
        const int least =
            c ? by_radius(m->job, LEAST_COLOR_RADIUS) + abs(darker) / 4 : least_radius(m->job) + scene.of[0] / 32;
        const int more = is_very_restless ? share_of(spread, c ? RESTLESS_COLOR_SHARE : RESTLESS_SHARE) : 0;
        excess[c] = TP_MAX(abs(now.of[c] - scene.of[c]) - least - spread - more, 0);
    }
    const int tint = to_byte(excess[1] + excess[2]);
    const int evidence = share_of(to_byte(excess[0] + tint), evidence_gain(m->job));
    const bool keeps_color = darker > 0 && tint < SHADOW_TINT;
    const int most = keeps_color && darker < share_of(lit, SOFT_SHADOW)   ? MOST_IN_SOFT_SHADOW
                     : keeps_color && darker < share_of(lit, HARD_SHADOW) ? MOST_IN_HARD_SHADOW
                                                                          : MOST_EVIDENCE;
    *is_shaded = darker > 0 && tint < SHADE_TINT && now.of[0] > SHADOW_FLOOR;
    return TP_MIN(evidence, most) & ~SWAYS;
}

/* Leaves and waves bring a pixel the colour that the background has a few pixels away. */
static bool has_swayed(model m, int x, int y) {
    color unlit = color_at(m, CURRENT, x, y);
    unlit.of[0] = to_byte(unlit.of[0] + color_at(m, MEDIAN, x, y).of[0] - color_at(m, PREDICTED, x, y).of[0]);
    for (int i = 0; i < SWAY_TRIES; i++) {
        const int other_x = x + sway_offset(m->job, y, i, 0), other_y = y + sway_offset(m->job, y, i, 1);
        if (!is_seen(m, other_x, other_y))
            continue;
        const color other = color_at(m, MEDIAN, other_x, other_y);
        if (abs(unlit.of[0] - other.of[0]) + 2 * tint_between(unlit, other) < SWAY_MATCH)
            return true;
    }
    return false;
}

/* Light and shadow keep the background's edges. An object hides them, and brings its own. */
static u32 texture_vote(model m, int x, int y, int other_x, int other_y) {
    if (!*byte_at(m, EVIDENCE, x, y) || !*byte_at(m, EVIDENCE, other_x, other_y))
        return 0;
    const int edge = color_at(m, CURRENT, other_x, other_y).of[0] - color_at(m, CURRENT, x, y).of[0];
    const int old_edge = color_at(m, PREDICTED, other_x, other_y).of[0] - color_at(m, PREDICTED, x, y).of[0];
    const int weaker = TP_MIN(abs(edge), abs(old_edge)), stronger = TP_MAX(abs(edge), abs(old_edge));
    return stronger <= LEAST_EDGE ? 0 : (edge > 0) == (old_edge > 0) && weaker > stronger / 4 ? 1 : 1 << 16;
}

static int spread_of_block(model m, int column, int row) {
    int sum = 0;
    for (int x = 4 * column; x < 4 * column + 4; x++)
        sum += color_at(m, ABOVE, x, 4 * row).of[0] + color_at(m, BELOW, x, 4 * row).of[0];
    return sum;
}

/* A block is still while its means, in the same light, stay near those at which it last changed. */
static void count_still_frame(model m, int column, int row, int gain) {
    u32 *anchor = word_at(m, ANCHOR, column, row), *still = word_at(m, STILL_FRAMES, column, row);
    const u32 means = *word_at(m, MEANS, column, row);
    const color now = unpacked(means), then = unpacked(*anchor);
    const int apart = abs(now.of[0] * (int)(*anchor >> 24) - then.of[0] * gain) / 128 + tint_between(now, then);
    const int tolerance = by_radius(m->job, STILL_TOLERANCE) + spread_of_block(m, column, row) * STILL_SPREAD / 256;
    const bool starts_anew = m->state->light.action >= REBASE, has_changed = !starts_anew && apart > tolerance;
    *anchor = starts_anew || has_changed ? means | (u32)gain << 24 : *anchor;
    *still = has_changed ? 0 : TP_MIN(*still + 1, MOST_FRAMES);
}

static void measure_block(model m, int column, int row) {
    u32 *restlessness = word_at(m, RESTLESSNESS, column, row), sum = 0, votes = 0, blinks = 0, shades = 0;
    const bool may_sway = *restlessness > MAY_SWAY && *word_at(m, STILL_FRAMES, column, row) < SWAY_FRAMES;
    const int gain = block_gain(m, column, row);
    EACH_PIXEL(x, y, column, row) {
        set_color(m, PREDICTED, x, y, with_gain(color_at(m, MEDIAN, x, y), gain));
        bool is_shaded = false;
        int evidence = is_seen(m, x, y) && m->state->light.action < SKIP
                           ? evidence_at(m, x, y, *restlessness > VERY_RESTLESS, &is_shaded)
                           : 0;
        if (evidence && may_sway && has_swayed(m, x, y))
            evidence = SWAYS;
        blinks += !evidence && *byte_at(m, EVIDENCE, x, y) > BLINK_EVIDENCE;
        *byte_at(m, EVIDENCE, x, y) = (u8)evidence;
        sum += evidence;
        shades += is_shaded ? evidence > LEAST_SHADE : (evidence > FIRM_EVIDENCE) << 16;
    }
    EACH_PIXEL(x, y, column, row) {
        votes += x % 4 < 2 ? texture_vote(m, x, y, x + 2, y) : 0;
        votes += y % 4 < 2 ? texture_vote(m, x, y, x, y + 2) : 0;
    }
    *restlessness += TP_MIN(blinks, MOST_BLINKS) * BLINK_RISE;
    *word_at(m, EVIDENCE_SUMS, column, row) = sum;
    *word_at(m, SHADES, column, row) = shades;
    *word_at(m, TEXTURE_VOTES, column, row) = votes;
    count_still_frame(m, column, row, gain);
}
STAGE(measure_blocks, measure_block)

/* 5. A pixel is foreground if it has evidence of its own, and enough together with its surroundings. How much is enough
 * follows the noise there. Nothing counts where the background's texture is kept, or in a long shadow. */

/* 16 times the mean evidence in the 8x8 pixels around, with each block's spread evenly over it. */
static int evidence_near(model m, int x, int y) {
    const int across[] = {7 - 2 * (x % 4), 8, 1 + 2 * (x % 4)}, down[] = {7 - 2 * (y % 4), 8, 1 + 2 * (y % 4)};
    int sum = 0;
    for (int i = 0; i < 9; i++)
        sum += across[i % 3] * down[i / 3] * (int)*word_at(m, EVIDENCE_SUMS, x / 4 + i % 3 - 1, y / 4 + i / 3 - 1);
    return sum / 256;
}

static bool is_shaded_nearby(model m, int column, int row) {
    for (int dy = -1; dy <= 1; dy++) {
        const u32 shades = *word_at(m, SHADES, column, row + dy);
        if (low_half(shades) > high_half(shades) + LEAST_SHADED)
            return true;
    }
    return false;
}

/* A low sun casts shadows as dark as any coat. But they lie on the ground, so they look far longer than high, and
 * nothing solid stands above or below them. */
static bool is_long_shadow(model m, int column, int row) {
    const u32 own = *word_at(m, SHADES, column, row);
    u32 stack = own;
    int length = 0;
    for (int way = -1; way <= 1; way += 2) {
        for (int i = 1; i <= SHADOW_ROWS && *word_at(m, SHADES, column, row + way * i); i++)
            stack += *word_at(m, SHADES, column, row + way * i);
        for (int i = 1; i <= SHADOW_COLUMNS && is_shaded_nearby(m, column + way * i, row); i++)
            length++;
    }
    /* The stack is a block wide, so 16 of its pixels make a block's height. */
    return low_half(own) > high_half(own) && high_half(stack) < MOST_FIRM &&
           16 * (length - SHORTEST_SHADOW) > FLATNESS * low_half(stack);
}

static void decide_block(model m, int column, int row) {
    const int pooled = (int)sum_of_blocks(m, EVIDENCE_SUMS, column, row, 1);
    const u32 votes = sum_of_blocks(m, TEXTURE_VOTES, column, row, 2);
    const bool is_stirred = pooled > LEAST_POOLED,
               is_light = is_stirred && low_half(votes) > high_half(votes) * 5 / 4 + KEPT_EDGES;
    const int threshold = LEAST_THRESHOLD + TP_MIN(spread_of_block(m, column, row) * SPREAD_WEIGHT, MOST_BY_SPREAD) +
                          (int)*word_at(m, CLUTTER, column, row) * CLUTTER_SHARE / 16;
    const bool is_shadow = is_stirred && is_long_shadow(m, column, row);
    *word_at(m, POOLED, column, row) = (u32)pooled | (is_light ? ONLY_LIGHT : 0) | (is_shadow ? LONG_SHADOW : 0);
    EACH_PIXEL(x, y, column, row) {
        const int own = *byte_at(m, EVIDENCE, x, y), near = own ? evidence_near(m, x, y) : 0;
        const bool is_enough =
            own * OWN_WEIGHT + near * NEAR_WEIGHT + pooled / 8 > threshold && 256 * own > LEAST_OWN + near * OWN_SHARE;
        *byte_at(m, RAW_MASK, x, y) = is_stirred && !is_light && !is_shadow && is_enough ? 255 : 0;
    }
}
STAGE(decide_blocks, decide_block)

/* 6. Once the mask is cleaned, pairs of pixels on either side of its outline vote. An object has its edge in the frame.
 * The ghost of something that has left has it in the model, and a pool of light has none. */

typedef struct tally {
    int ghost, object, sharp, soft;
} tally;

static void vote_on_pair(model m, int x, int y, int other_x, int other_y, tally *votes) {
    const bool is_inside = *byte_at(m, CLEAN_MASK, x, y);
    if (!is_seen(m, x, y) || !is_seen(m, other_x, other_y) ||
        is_inside == (*byte_at(m, CLEAN_MASK, other_x, other_y) != 0))
        return;
    const color now[] = {color_at(m, CURRENT, x, y), color_at(m, CURRENT, other_x, other_y)};
    const color before[] = {color_at(m, PREDICTED, x, y), color_at(m, PREDICTED, other_x, other_y)};
    const int errors[] = {abs(now[0].of[0] - before[0].of[0]), abs(now[1].of[0] - before[1].of[0])};
    /* Otherwise the change goes on outside, and the outline is only where it fell below the threshold. */
    const bool is_step = errors[is_inside] < OUTSIDE_MATCH + share_of(errors[!is_inside], OUTSIDE_SHARE);
    const int edge = distance_between(now[0], now[1]), old_edge = distance_between(before[0], before[1]);
    const bool is_ghost = old_edge > share_of(edge, GHOST_EDGE_SHARE) + by_radius(m->job, GHOST_EDGE);
    if (edge > share_of(old_edge, OBJECT_EDGE_SHARE) + by_radius(m->job, OBJECT_EDGE)) {
        votes->object += VOTE;
        ++*(is_step ? &votes->sharp : &votes->soft);
    } else if (is_ghost || edge < by_radius(m->job, FAINT_EDGE)) {
        votes->ghost += !is_step ? 0 : is_ghost ? VOTE : 1;
        votes->soft++;
    }
}

static void vote_on_block(model m, int column, int row) {
    tally votes = {0};
    bool is_held = false;
    EACH_PIXEL(x, y, column, row) {
        vote_on_pair(m, x, y, x + 4, y, &votes);
        vote_on_pair(m, x, y, x, y + 4, &votes);
        is_held |= *byte_at(m, CLEAN_MASK, x, y);
    }
    /* A ghost does not move. */
    const u32 still = *word_at(m, STILL_FRAMES, column, row);
    *word_at(m, OUTLINE_VOTES, column, row) = (u32)((still >= VOTING_FRAMES ? votes.ghost : 0) | votes.object << 16);
    u32 *held = word_at(m, HELD_FRAMES, column, row);
    *held = is_held ? *held + 1 : 0;
    if (!m->job->has_flags)
        return;
    const int outline = votes.sharp > votes.soft ? TP_SHARP_OUTLINE : votes.sharp < votes.soft ? TP_SOFT_OUTLINE : 0;
    EACH_PIXEL(x, y, column, row) {
        const int contrast =
            TP_MIN(distance_between(color_at(m, CURRENT, x, y), color_at(m, PREDICTED, x, y)) + 4, TP_CONTRAST);
        *byte_at(m, FLAGGED_MASK, x, y) = *byte_at(m, CLEAN_MASK, x, y) & (TP_FOREGROUND | (contrast & TP_CONTRAST) |
                                                                           outline | (still ? 0 : TP_HAS_CHANGED));
    }
}
STAGE(vote_on_outlines, vote_on_block)

/* 7. Only the background learns, so an object that stops stays an object. */

/* The longer the background was seen, the more votes it takes to overturn it. The longer the foreground has stayed as
 * it is, the fewer. */
static bool is_ghost(model m, int column, int strip, int stay, int age) {
    const u32 votes = *word_at(m, STRIP_VOTES, column, strip);
    const int ghost = low_half(votes), object = high_half(votes), trust = age + FIRST_TRUST;
    const int against =
        object + (int)*word_at(m, SUPPORT + m->job->parity, column, strip) * (trust + 16) / 64 + LEAST_VOTES;
    return stay >= LEAST_STAY && 4 * ghost > 3 * object && 8 * ghost * TP_MIN(stay, LONGEST_STAY) > 7 * against * trust;
}

static u32 means_of_scene(model m, int column, int row) {
    color sums = {{0}};
    EACH_PIXEL(x, y, column, row) {
        if (is_seen(m, x, y))
            add_color(&sums, color_at(m, PREDICTED, x, y));
    }
    return packed_means(sums);
}

/* A block starts anew from the frame if it is a ghost, is held for too long, or has only been lit. The background that
 * it had is remembered, and taken back at once if it shows again. */
static bool is_absorbed(model m, int column, int row) {
    u32 *age = word_at(m, AGE, column, row), *former = word_at(m, FORMER, column, row);
    const u32 held = *word_at(m, HELD_FRAMES, column, row), still = *word_at(m, STILL_FRAMES, column, row),
              stay = TP_MIN(held, still);
    const bool is_overdue = held > (u32)m->job->hold_frames;
    const bool is_replaced = is_overdue || is_ghost(m, column, (row + 2) / 4, (int)stay, (int)*age);
    const bool is_back = stay && *former >> 24 &&
                         distance_between(unpacked(*word_at(m, MEANS, column, row)), unpacked(*former)) < FORMER_MATCH;
    const bool is_lit = !held && *word_at(m, POOLED, column, row) & ONLY_LIGHT && still >= LIT_FRAMES;
    if (is_back)
        *former = 0;
    else if (is_replaced && *age >= REMEMBERED_AGE)
        *former = means_of_scene(m, column, row) | (u32)(is_overdue ? FOR_EVER : REMEMBERED_FRAMES) << 24;
    if (*former >> 24 && *former >> 24 != FOR_EVER)
        *former -= 1 << 24;
    *age = is_back ? MOST_AGE : is_replaced || is_lit ? 0 : TP_MIN(*age + !held, MOST_AGE);
    return is_replaced || is_back || is_lit;
}

/* Updates the block's clutter and restlessness, and says whether its pixels learn. Near foreground or in a long shadow
 * they do not, nor while they stand still inside an object's outline, since they may be a part of it that was missed.
 */
static bool learns_from_frame(model m, int column, int row) {
    u32 *clutter = word_at(m, CLUTTER, column, row), *restlessness = word_at(m, RESTLESSNESS, column, row);
    const int pooled = low_half(*word_at(m, POOLED, column, row));
    const bool is_free = !*word_at(m, HELD_FRAMES, column, row), was_restless = *restlessness > RESTLESS;
    const bool is_guarded = *word_at(m, STILL_FRAMES, column, row) >= GUARD_FRAMES &&
                            high_half(*word_at(m, STRIP_VOTES, column, (row + 2) / 4)) > GUARD_VOTES;
    const bool is_clear = !sum_of_blocks(m, HELD_FRAMES, column, row, 1) && !is_guarded &&
                          !(*word_at(m, POOLED, column, row) & LONG_SHADOW);
    if (is_clear) {
        *clutter += TP_MAX(pooled - (int)*clutter, 0) * CLUTTER_RISE / 256;
        *restlessness += pooled > STIRRED_POOLED ? STIRRED_RISE : 0;
    }
    *clutter -= is_free ? TP_CEIL_DIV(*clutter * CLUTTER_FALL, 1024) : 0;
    *clutter = TP_MIN(*clutter, MOST_CLUTTER);
    *restlessness = TP_CLAMP((int)(*restlessness - *restlessness / 512) - 1, 0, MOST_RESTLESS);
    return is_clear || (is_free && was_restless);
}

/* Until more is known, a pixel may take the value of any of its four neighbours. */
static void start_spread(model m, int x, int y) {
    static const int neighbours[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const color own = color_at(m, CURRENT, x, y);
    for (int side = ABOVE; side <= BELOW; side++) {
        color spread;
        for (int c = 0; c < 3; c++) {
            int step = 0;
            for (int i = 0; i < 4; i++)
                if (is_seen(m, x + neighbours[i][0], y + neighbours[i][1])) {
                    const int rise = color_at(m, CURRENT, x + neighbours[i][0], y + neighbours[i][1]).of[c] - own.of[c];
                    step = TP_MAX(step, side == ABOVE ? rise : -rise);
                }
            spread.of[c] = share_of(step, FIRST_SHARE) + (c ? FIRST_COLOR_SPREAD : FIRST_SPREAD);
        }
        set_color(m, side, x, y, spread);
    }
}

/* A spread rises quickly towards a value outside it, and now and then falls by one level. */
static void learn_spread(model m, int x, int y) {
    const color now = color_at(m, CURRENT, x, y), scene = color_at(m, PREDICTED, x, y);
    const int draw = (int)tp_random_byte(m->job->key, x, y),
              fall = m->state->age < WARM_UP_FRAMES ? 2 * SPREAD_FALL : SPREAD_FALL;
    for (int side = ABOVE; side <= BELOW; side++) {
        color spread = color_at(m, side, x, y);
        for (int c = 0; c < m->colors; c++) {
            const int excess = (side == ABOVE ? now.of[c] - scene.of[c] : scene.of[c] - now.of[c]) - spread.of[c];
            const bool falls = draw < fall + spread.of[c];
            spread.of[c] = to_byte(spread.of[c] + (excess > 0 ? 1 + share_of(excess, SPREAD_RISE) : 0)) - falls;
        }
        set_color(m, side, x, y, spread);
    }
}

static void learn_median(model m, int x, int y) {
    const color now = color_at(m, CURRENT, x, y);
    color median = color_at(m, MEDIAN, x, y), scene = color_at(m, PREDICTED, x, y);
    for (int c = 0; c < m->colors; c++) {
        const int step = TP_CLAMP(now.of[c] - scene.of[c], -1, 1);
        median.of[c] += step;
        scene.of[c] += step;
    }
    set_color(m, MEDIAN, x, y, median);
    set_color(m, PREDICTED, x, y, scene);
}

/* The mask goes back to the frame's place. Beyond the model's left and right edges lies background. */
static void write_mask(model m, int column, int row) {
    const adaptive_job *job = m->job;
    EACH_PIXEL(x, y, column, row) {
        if (x < job->width && y < job->height)
            m->mask[y * job->mask.stride + x] =
                *byte_at(m, job->has_flags ? FLAGGED_MASK : CLEAN_MASK, x + m->state->dx,
                         TP_CLAMP(y + m->state->dy, 0, job->height - 1));
    }
}

static void learn_block(model m, int column, int row) {
    const int action = m->state->light.action;
    write_mask(m, column, row);
    if (action == SKIP || action == COVERED)
        return;
    const bool absorbs = is_absorbed(m, column, row) || action == RELEARN, learns = learns_from_frame(m, column, row);
    if (action == RELEARN)
        *word_at(m, AGE, column, row) = *word_at(m, FORMER, column, row) = *word_at(m, CLUTTER, column, row) =
            *word_at(m, RESTLESSNESS, column, row) = 0;
    const int inverse_gain = (128 * 128 + 64) / TP_MAX(block_gain(m, column, row), 65);
    EACH_PIXEL(x, y, column, row) {
        if (!is_seen(m, x, y))
            continue;
        if (absorbs) {
            set_color(m, MEDIAN, x, y, with_gain(color_at(m, CURRENT, x, y), inverse_gain));
            set_color(m, PREDICTED, x, y, color_at(m, CURRENT, x, y));
            if (*word_at(m, RESTLESSNESS, column, row) <= RESTLESS)
                start_spread(m, x, y);
        } else if (first_learning_row(m, y) == y) {
            if (learns || *byte_at(m, EVIDENCE, x, y) == SWAYS)
                learn_spread(m, x, y);
            if (learns)
                learn_median(m, x, y);
        }
    }
}
STAGE(learn_blocks, learn_block)
