#include "watch/mosaic.h"

#include <string.h>

/* Networks find objects best from about this size, in pixels of their input. Enlarging further adds nothing. */
static const double object_side = 64, most_scale = 3;
enum { GAP = 4, LEAST_SIDE = 8, MOST_TILES = 256 };

static double largest_scale(const tp_mosaic *mosaic, tp_box box) {
    return fmin(mosaic->width / (box.width * mosaic->stretch_x), mosaic->height / (box.height * mosaic->stretch_y));
}

static double page_area(const tp_tile *tile) { return box_area(tile->box) * squared(tile->scale); }

/* One tile serves both, if it shows neither much too small and takes no more room than two. */
static bool absorb(const tp_mosaic *mosaic, tp_tile *tile, const tp_tile *other) {
    tp_tile both = {box_around(tile->box, other->box), sqrt(tile->scale * other->scale),
                    .is_due = tile->is_due || other->is_due};
    both.scale = fmin(both.scale, largest_scale(mosaic, both.box));
    if (tile->is_survey || other->is_survey || both.scale < 0.7 * fmax(tile->scale, other->scale) ||
        page_area(&both) > 1.1 * (page_area(tile) + page_area(other)))
        return false;
    *tile = both;
    return true;
}

static tripod_status add_wish(tp_mosaic *mosaic, const tp_wish *wish, const tp_tracker *tracker) {
    const tp_box whole = box_from_sides(0, 0, tracker->width, tracker->height);
    tp_tile wanted = {box_shared(wish->box, whole), .is_due = wish->urgency >= 1, .is_survey = !wish->object_side};
    int place = -1;
    if (wanted.box.width >= 2 && wanted.box.height >= 2) {
        const double side = wish->object_side * sqrt(mosaic->stretch_x * mosaic->stretch_y);
        wanted.scale =
            fmin(fmin(most_scale, side ? object_side / side : most_scale), largest_scale(mosaic, wanted.box));
        for (place = 0; place < (int)mosaic->tiles.count && !absorb(mosaic, &mosaic->tiles.items[place], &wanted);)
            place++;
    }
    if (place == (int)mosaic->tiles.count && place < MOST_TILES)
        TP_APPEND(tracker->ctx, mosaic->tiles, wanted);
    TP_APPEND(tracker->ctx, mosaic->tile_of_wish, place < MOST_TILES ? place : -1);
    return TRIPOD_OK;
}

/* A row of tiles on a page. */
typedef struct shelf {
    int page, top, height, used;
} shelf;

typedef struct shelves {
    shelf items[MOST_TILES];
    int count, pages, used[MOST_PAGES];
} shelves;

static void place_tile(const tp_mosaic *mosaic, shelves *all, tp_tile *tile) {
    shelf *found = all->items, *end = all->items + all->count;
    while (found < end && (tile->height > found->height || found->used + tile->width > mosaic->width))
        found++;
    if (found == end) {
        int page = 0;
        while (page < all->pages && all->used[page] + tile->height > mosaic->height)
            page++;
        if (page == all->pages && (!tile->is_due || page == MOST_PAGES))
            return;
        all->items[all->count++] = (shelf){page, all->used[page], tile->height, 0};
        all->used[page] += tile->height + GAP;
        all->pages = TP_MAX(all->pages, page + 1);
    }
    tile->page = found->page;
    tile->left = found->used;
    tile->top = found->top;
    tile->height = found->height;
    found->used += tile->width + GAP;
}

/* The tallest first, and those that are due before the others. */
static void place_tiles(tp_mosaic *mosaic, double zoom, shelves *all) {
    bool is_tried[MOST_TILES] = {0};
    all->count = all->pages = 0;
    memset(all->used, 0, sizeof all->used);
    TP_EACH(tile, mosaic->tiles) {
        const double scale = tile->scale * (tile->is_survey ? 1 : zoom);
        tile->page = -1;
        tile->width = TP_CLAMP((int)(tile->box.width * mosaic->stretch_x * scale), LEAST_SIDE, mosaic->width);
        tile->height = TP_CLAMP((int)(tile->box.height * mosaic->stretch_y * scale), LEAST_SIDE, mosaic->height);
    }
    for (;;) {
        tp_tile *next = NULL;
        TP_EACH(tile, mosaic->tiles) {
            if (!is_tried[tile - mosaic->tiles.items] &&
                (!next || (tile->is_due == next->is_due ? tile->height > next->height : tile->is_due)))
                next = tile;
        }
        if (!next)
            return;
        is_tried[next - mosaic->tiles.items] = true;
        place_tile(mosaic, all, next);
    }
}

/* Along one axis, gives a tile all that its pixels can show of the frame, on even pixels for the chroma's sake. */
static void fit_side(double *centre, double *length, int *pixels, double scale, double side) {
    const double wanted = fmin(2 * ceil(*pixels / scale / 2), side);
    const double first = 2 * floor(TP_CLAMP(*centre - wanted / 2 + 1, 0, side - wanted) / 2);
    *pixels = TP_CLAMP((int)lround(wanted * scale), 1, *pixels);
    *centre = first + wanted / 2;
    *length = wanted;
}

/* The room that is left shows more of each tile's surroundings, which help a network. */
static void fill_pages(tp_mosaic *mosaic, const shelves *all, double zoom, const tp_tracker *tracker) {
    TP_EACH(tile, mosaic->tiles) {
        if (tile->page < 0)
            continue;
        const shelf *own = all->items;
        while (own->page != tile->page || own->top != tile->top)
            own++;
        const int across = own->used - GAP, down = all->used[tile->page] - GAP;
        tile->left = tile->left * mosaic->width / across;
        tile->width = tile->width * mosaic->width / across;
        tile->top = tile->top * mosaic->height / down;
        tile->height = tile->height * mosaic->height / down;
        tile->scale *= tile->is_survey ? 1 : zoom;
        fit_side(&tile->box.x, &tile->box.width, &tile->width, tile->scale * mosaic->stretch_x, tracker->width);
        fit_side(&tile->box.y, &tile->box.height, &tile->height, tile->scale * mosaic->stretch_y, tracker->height);
    }
}

/* A page costs more than anything else, and a tile that is left out will need one soon. */
static int cost_of(const tp_mosaic *mosaic, const shelves *all) {
    int cost = MOST_TILES * all->pages;
    TP_EACH(tile, mosaic->tiles) { cost += tile->page < 0; }
    return cost;
}

tripod_status tp_pack_wishes(tp_mosaic *mosaic, const tp_searches *searches, const tp_tracker *tracker) {
    static const double zooms[] = {1, 0.87, 0.75};
    mosaic->tiles.count = mosaic->tile_of_wish.count = 0;
    TP_EACH(wish, searches->wishes) { TP_TRY(add_wish(mosaic, wish, tracker)); }
    shelves all;
    double zoom = 1;
    int least = INT32_MAX;
    for (size_t i = 0; i < TP_COUNT(zooms); i++) {
        place_tiles(mosaic, zooms[i], &all);
        zoom = cost_of(mosaic, &all) < least ? zooms[i] : zoom;
        least = TP_MIN(least, cost_of(mosaic, &all));
    }
    place_tiles(mosaic, zoom, &all);
    fill_pages(mosaic, &all, zoom, tracker);
    mosaic->pages = all.pages;
    TP_EACH(wish, searches->wishes) {
        const int tile = mosaic->tile_of_wish.items[wish - searches->wishes.items];
        if (tile < 0 || mosaic->tiles.items[tile].page >= 0)
            tp_note_searched(tracker, wish);
    }
    return TRIPOD_OK;
}
