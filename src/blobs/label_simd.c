/* One pass over the runs of foreground, holding only two rows of them. A component is handed over when a
 * row no longer touches it. */
#include "blobs/label.h"
#include "simd/simd.h"

typedef struct run {
    int start, end; /* The end is exclusive. */
    int part;       /* Its component, among its row's. */
} run;

typedef struct part {
    label_box box;
    int parent; /* Parts of one row that turn out to be connected form a tree. */
    int next;   /* Its number in the row below, or -1. */
} part;

typedef struct row {
    run *runs;
    part *parts;
    int run_count, part_count;
} row;

static int find_runs(const u8 *mask, int width, run *runs) {
    int edges = 0;
    u64 carried = 0;
    for (int x = 0; x < width; x += 64) {
        v_prefetch_ahead(mask + x, 64);
        const u64 bits = v_load_mask_bits(mask + x, width - x);
        for (u64 changes = bits ^ (bits << 1 | carried); changes; changes &= changes - 1, edges++)
            *(edges & 1 ? &runs[edges / 2].end : &runs[edges / 2].start) = x + __builtin_ctzll(changes);
        carried = bits >> 63;
    }
    if (edges & 1)
        runs[edges++ / 2].end = width;
    return edges / 2;
}

static int root_of(part *parts, int at) {
    while (parts[at].parent != at)
        at = parts[at].parent = parts[parts[at].parent].parent;
    return at;
}

/* Joins the parts above that each run touches, and notes one of them in the run, or -1. */
static void join_above(const row *above, const row *here) {
    for (int i = 0, first = 0; i < here->run_count; i++) {
        run *mine = &here->runs[i];
        mine->part = -1;
        while (first < above->run_count && above->runs[first].end < mine->start)
            first++;
        for (int k = first; k < above->run_count && above->runs[k].start <= mine->end; k++) {
            const int root = root_of(above->parts, above->runs[k].part);
            if (mine->part < 0) {
                mine->part = root;
            } else if (root != mine->part) {
                above->parts[root].parent = mine->part;
                label_grow(&above->parts[mine->part].box, above->parts[root].box);
            }
        }
    }
}

/* Gives this row its own parts, which carry on those above. */
static void carry_down(const row *above, row *here, int y) {
    here->part_count = 0;
    for (int i = 0; i < here->run_count; i++) {
        run *mine = &here->runs[i];
        part fresh = {.box = {mine->start, y, mine->start, y, 0}, .next = -1};
        part *source = mine->part < 0 ? &fresh : &above->parts[root_of(above->parts, mine->part)];
        if (source->next < 0) {
            source->next = here->part_count++;
            here->parts[source->next] = (part){source->box, source->next, -1};
        }
        mine->part = source->next;
        label_grow(&here->parts[mine->part].box,
                   (label_box){mine->start, y, mine->end - 1, y, mine->end - mine->start});
    }
}

tripod_status SIMD(tp_label)(label_list *list, const tripod_image *mask) {
    const size_t most = mask->width / 2 + 1;
    TP_TRY(tp_reserve(list->ctx, &list->ctx->scratch, TP_ON_DEVICE, 2 * most * (sizeof(part) + sizeof(run))));
    part *parts = list->ctx->scratch.memory;
    run *runs = (run *)(parts + 2 * most);
    row rows[] = {{runs, parts, 0, 0}, {runs + most, parts + most, 0, 0}};
    for (int y = 0; y <= mask->height; y++) {
        row *here = &rows[y & 1], *above = &rows[~y & 1];
        here->run_count = y < mask->height ? find_runs(tp_host_row(mask, y), (int)mask->width, here->runs) : 0;
        join_above(above, here);
        carry_down(above, here, y);
        for (int i = 0; i < above->part_count; i++)
            if (above->parts[i].parent == i && above->parts[i].next < 0)
                TP_TRY(tp_label_add(list, above->parts[i].box));
    }
    return TRIPOD_OK;
}
