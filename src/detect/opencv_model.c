/* Reads the XML that OpenCV's soft-cascade trainer wrote. docs/detect.md says how it is understood. */
#include "detect/model.h"

#define BAD_MODEL(...) TP_FAIL(why, TRIPOD_BAD_FILE, __VA_ARGS__)

#if TP_WITH_EXPAT
#include <expat.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum { MOST_FEATURES = 3 * MOST_TREES, MOST_NUMBERS = 12, DEEPEST = 8 };
enum { HAS_NODES = 1, HAS_LEAVES = 2, HAS_THRESHOLD = 4, HAS_CHANNEL = 8, HAS_RECT = 16, HAS_SCALE = 32 };

typedef struct xml_model {
    XML_Parser parser;
    locale_t numbers;
    tp_model *model;
    tripod_message *why;
    tripod_status status;
    /* The open elements below the cascade's own, as "/octaves/_/trees". */
    char path[256];
    size_t path_lengths[DEEPEST];
    int depth;
    char text[1024];
    size_t text_length;
    double width, height, shrinkage;
    double scales[MOST_CLASSIFIERS];
    /* The octave in hand. Until it ends, a test's `channel` is the number of its feature. */
    unsigned seen;
    double declared_trees;
    u32 tree_count, feature_count;
    tp_tree trees[MOST_TREES + 1];
    tp_test features[MOST_FEATURES + 1];
} xml_model;

#if XML_MAJOR_VERSION == 2 && XML_MINOR_VERSION < 9
#define XML_GetCurrentLineNumber64 XML_GetCurrentLineNumber
#endif
#define BAD_LINE(format, ...) \
    TP_FAIL(xml->why, TRIPOD_BAD_FILE, "line %lu: " format, XML_GetCurrentLineNumber64(xml->parser), __VA_ARGS__)

static const char *element(const xml_model *xml) { return strrchr(xml->path, '/') + 1; }

static tripod_status read_numbers(xml_model *xml, int count, double *numbers) {
    char *at = xml->text, *end;
    int found = 0;
    for (; found < count && (numbers[found] = strtod_l(at, &end, xml->numbers), end != at); at = end)
        if (!(fabs(numbers[found++]) < 1e38))
            return BAD_LINE("<%s> holds %g", element(xml), numbers[found - 1]);
    if (found < count || at[strspn(at, " \t\r\n")])
        return BAD_LINE("<%s> must hold %d number%s", element(xml), count, count == 1 ? "" : "s");
    return TRIPOD_OK;
}

static tripod_status to_index(xml_model *xml, double number, u16 *index) {
    if (number < 0 || number > UINT16_MAX || number != floor(number))
        return BAD_LINE("%.15g in <%s> is out of range", number, element(xml));
    *index = (u16)number;
    return TRIPOD_OK;
}

static tripod_status expect_text(xml_model *xml, const char *wanted) {
    return strstr(xml->text, wanted) ? TRIPOD_OK : BAD_LINE("<%s> must be %s", element(xml), wanted);
}

static tripod_status end_in_tree(xml_model *xml, const char *name) {
    tp_tree *tree = &xml->trees[xml->tree_count];
    double numbers[MOST_NUMBERS];
    if (strcmp(name, "/internalNodes") == 0) {
        TP_TRY(read_numbers(xml, 12, numbers));
        for (int i = 0; i < 3; i++) {
            /* OpenCV goes by the nodes' order. Their links are wrong where it padded a tree to depth 2. */
            for (int k = 4 * i; k < 4 * i + 2; k++)
                if (numbers[k] < -3 || numbers[k] > 2)
                    return BAD_LINE("the child index %g is out of range of a tree of depth 2", numbers[k]);
            TP_TRY(to_index(xml, numbers[4 * i + 2], &tree->tests[i].channel));
            tree->tests[i].threshold = (float)numbers[4 * i + 3];
        }
        xml->seen |= HAS_NODES;
    } else if (strcmp(name, "/leafValues") == 0) {
        TP_TRY(read_numbers(xml, 4, numbers));
        for (int i = 0; i < 4; i++)
            tree->leaves[i] = (float)numbers[i];
        xml->seen |= HAS_LEAVES;
    } else if (strcmp(name, "/treeThreshold") == 0) {
        TP_TRY(read_numbers(xml, 1, numbers));
        tree->reject = (float)numbers[0];
        xml->seen |= HAS_THRESHOLD;
    } else if (!*name) {
        if (~xml->seen & (HAS_NODES | HAS_LEAVES | HAS_THRESHOLD))
            return BAD_LINE("a tree needs %s", "<internalNodes>, <leafValues> and <treeThreshold>");
        xml->seen &= HAS_SCALE;
        if (++xml->tree_count > MOST_TREES)
            return BAD_LINE("an octave has more than %d trees", MOST_TREES);
    }
    return TRIPOD_OK;
}

static tripod_status end_in_feature(xml_model *xml, const char *name) {
    tp_test *feature = &xml->features[xml->feature_count];
    double numbers[4];
    if (strcmp(name, "/channel") == 0) {
        TP_TRY(read_numbers(xml, 1, numbers));
        TP_TRY(to_index(xml, numbers[0], &feature->channel));
        xml->seen |= HAS_CHANNEL;
    } else if (strcmp(name, "/rect") == 0) {
        u16 *const sides[] = {&feature->left, &feature->top, &feature->width, &feature->height};
        TP_TRY(read_numbers(xml, 4, numbers));
        for (int i = 0; i < 4; i++)
            TP_TRY(to_index(xml, numbers[i], sides[i]));
        xml->seen |= HAS_RECT;
    } else if (!*name) {
        if (~xml->seen & (HAS_CHANNEL | HAS_RECT))
            return BAD_LINE("a feature needs %s", "<channel> and <rect>");
        xml->seen &= HAS_SCALE;
        if (++xml->feature_count > MOST_FEATURES)
            return BAD_LINE("an octave has more than %d features", MOST_FEATURES);
    }
    return TRIPOD_OK;
}

static tripod_status end_octave(xml_model *xml) {
    const u32 count = xml->tree_count;
    if (!(xml->seen & HAS_SCALE) || !count)
        return BAD_LINE("an octave needs %s", "<scale> and <trees>");
    if (xml->declared_trees != count)
        return BAD_LINE("an octave has %u trees, but its <weaks> says %.15g", count, xml->declared_trees);
    tp_classifier *classifier = &xml->model->classifiers[xml->model->count++];
    classifier->window.trees = count;
    classifier->trees = malloc(count * sizeof(tp_tree));
    if (!classifier->trees)
        return TP_FAIL(xml->why, TRIPOD_OUT_OF_MEMORY, "no memory for the model");
    memcpy(classifier->trees, xml->trees, count * sizeof(tp_tree));
    for (u32 i = 0; i < 3 * count; i++) {
        tp_test *test = &classifier->trees[i / 3].tests[i % 3];
        if (test->channel >= xml->feature_count)
            return BAD_LINE("tree %u has the feature index %d, out of range of the octave's %u features", i / 3 + 1,
                            test->channel, xml->feature_count);
        const float threshold = test->threshold;
        *test = xml->features[test->channel];
        test->threshold = threshold;
    }
    classifier->trees[count - 1].reject = fmaxf(classifier->trees[count - 1].reject, 0);
    xml->seen = xml->tree_count = xml->feature_count = 0;
    xml->declared_trees = 0;
    return TRIPOD_OK;
}

/* The rest of the path, or NULL if it does not lie in `parent`. */
static const char *within(const char *path, const char *parent) {
    return strncmp(path, parent, strlen(parent)) == 0 ? path + strlen(parent) : NULL;
}

static tripod_status end_element(xml_model *xml) {
    const char *path = xml->path, *rest;
    if (within(path, "/octaves/_") && xml->model->count == MOST_CLASSIFIERS)
        return BAD_LINE("the model has more than %d octaves", MOST_CLASSIFIERS);
    if (within(path, "/octaves/_/stages"))
        return BAD_LINE("%s", "<stages> is of an older schema, whose channels are not known");
    if ((rest = within(path, "/octaves/_/trees/_")))
        return end_in_tree(xml, rest);
    if ((rest = within(path, "/octaves/_/features/_")))
        return end_in_feature(xml, rest);
    if (strcmp(path, "/octaves/_") == 0)
        return end_octave(xml);
    if (strcmp(path, "/stageType") == 0)
        return expect_text(xml, "BOOST");
    if (strcmp(path, "/featureType") == 0)
        return expect_text(xml, "ICF");
    if (strcmp(path, "/octaves/_/scale") == 0) {
        xml->seen |= HAS_SCALE;
        return read_numbers(xml, 1, &xml->scales[xml->model->count]);
    }
    double *number = strcmp(path, "/width") == 0             ? &xml->width
                     : strcmp(path, "/height") == 0          ? &xml->height
                     : strcmp(path, "/shrinkage") == 0       ? &xml->shrinkage
                     : strcmp(path, "/octaves/_/weaks") == 0 ? &xml->declared_trees
                                                             : NULL;
    return number ? read_numbers(xml, 1, number) : TRIPOD_OK;
}

static void stop_with(xml_model *xml, tripod_status status) {
    xml->status = status;
    if (status != TRIPOD_OK)
        XML_StopParser(xml->parser, XML_FALSE);
}

static tripod_status start_element(xml_model *xml, const char *name) {
    const size_t length = strlen(xml->path);
    if (!xml->depth && strcmp(name, "opencv_storage") != 0)
        return TP_FAIL(xml->why, TRIPOD_BAD_FILE, "this is not a model: its XML starts with <%.40s>", name);
    if (xml->depth == DEEPEST || length + strlen(name) + 2 > sizeof xml->path)
        return BAD_LINE("<%.40s> is no part of a soft cascade", name);
    xml->path_lengths[xml->depth] = length;
    if (++xml->depth > 2)
        memcpy(mempcpy(xml->path + length, "/", 1), name, strlen(name) + 1);
    xml->text_length = 0;
    return TRIPOD_OK;
}

static void on_start(void *user, const char *name, const char **attributes) {
    stop_with(user, start_element(user, name));
}

static void on_end(void *user, const char *name) {
    xml_model *xml = user;
    if (xml->status != TRIPOD_OK)
        return;
    xml->text[xml->text_length] = 0;
    stop_with(xml, end_element(xml));
    xml->path[xml->path_lengths[--xml->depth]] = 0;
    xml->text_length = 0;
}

/* Runs of white space shrink, so that indentation cannot fill the text. */
static void on_text(void *user, const char *text, int length) {
    xml_model *xml = user;
    for (int i = 0; i < length && xml->status == TRIPOD_OK; i++)
        if (xml->text_length + 1 == sizeof xml->text)
            stop_with(xml, BAD_LINE("a text is longer than %zu characters", xml->text_length));
        else if ((u8)text[i] > ' ' || (xml->text_length && (u8)xml->text[xml->text_length - 1] > ' '))
            xml->text[xml->text_length++] = text[i];
}

static tripod_status parse(xml_model *xml, const u8 *bytes, size_t size, bool is_last) {
    if (XML_Parse(xml->parser, (const char *)bytes, (int)size, is_last) == XML_STATUS_OK || xml->status != TRIPOD_OK)
        return xml->status;
    const enum XML_Error error = XML_GetErrorCode(xml->parser);
    if (error == XML_ERROR_NO_MEMORY)
        return TP_FAIL(xml->why, TRIPOD_OUT_OF_MEMORY, "no memory for the model");
    if (!xml->depth && !xml->model->count)
        return TP_FAIL(xml->why, TRIPOD_BAD_FILE, "this is neither a tripod model nor OpenCV's soft-cascade XML");
    return error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN
               ? BAD_LINE("%s", "the model is cut short")
               : BAD_LINE("the XML is damaged: %s", XML_ErrorString(error));
}

static tripod_status parse_gzipped(xml_model *xml, const u8 *bytes, size_t size) {
    tripod_message *why = xml->why;
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
    if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK)
        return TP_FAIL(why, TRIPOD_OUT_OF_MEMORY, "no memory for the model");
    tripod_status status = TRIPOD_OK;
    for (int state = Z_OK; state == Z_OK && status == TRIPOD_OK;) {
        u8 piece[1 << 14];
        stream.next_out = piece;
        stream.avail_out = sizeof piece;
        state = inflate(&stream, Z_NO_FLUSH);
        if (state != Z_OK && state != Z_STREAM_END)
            status = BAD_MODEL("the gzipped model is %s", state == Z_BUF_ERROR ? "cut short" : "damaged");
        else if (stream.total_out > MOST_MODEL_BYTES)
            status = BAD_MODEL("the model unpacks to more than the limit of %d bytes", MOST_MODEL_BYTES);
        else
            status = parse(xml, piece, sizeof piece - stream.avail_out, state == Z_STREAM_END);
    }
    inflateEnd(&stream);
    return status;
}

/* The file has no box. This is that of the INRIA people on which all such models were trained. */
static tripod_status size_windows(const xml_model *xml, tripod_message *why) {
    if (!xml->model->count)
        return BAD_MODEL("this XML is no soft cascade: it has no <octaves>");
    if (xml->shrinkage != tripod_channel_cell(TRIPOD_CHANNELS_OPENCV))
        return BAD_MODEL("the model's <shrinkage> is %g, but must be 4", xml->shrinkage);
    for (u32 i = 0; i < xml->model->count; i++) {
        const double scale = xml->scales[i];
        if (fabs(scale) > 8 || scale != floor(scale))
            return BAD_MODEL("octave %u has a <scale> of %g, but it must be a whole number from -8 to 8", i + 1, scale);
        const double width = ldexp(xml->width / 4, (int)scale), height = ldexp(xml->height / 4, (int)scale);
        if (fmin(width, height) < 2 || fmax(width, height) > MOST_WINDOW_CELLS)
            return BAD_MODEL("octave %u has a window of %gx%g cells, but a side must be 2 to %d", i + 1, width, height,
                             MOST_WINDOW_CELLS);
        tp_window *window = &xml->model->classifiers[i].window;
        *window = (tp_window){(u32)width, (u32)height, (float)(0.625 * width), (float)(0.75 * height), window->trees};
    }
    return TRIPOD_OK;
}

tripod_status tp_read_opencv_model(const u8 *bytes, size_t size, tp_model *model, tripod_message *why) {
    xml_model *xml = calloc(1, sizeof *xml);
    XML_Parser parser = XML_ParserCreate(NULL);
    const locale_t numbers = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    tripod_status status = TRIPOD_OK;
    if (xml && parser && numbers) {
        model->channels = TRIPOD_CHANNELS_OPENCV;
        xml->parser = parser;
        xml->numbers = numbers;
        xml->model = model;
        xml->why = why;
        XML_SetUserData(parser, xml);
        XML_SetElementHandler(parser, on_start, on_end);
        XML_SetCharacterDataHandler(parser, on_text);
        const bool gzipped = size >= 2 && bytes[0] == 0x1f && bytes[1] == 0x8b;
        status = gzipped ? parse_gzipped(xml, bytes, size) : parse(xml, bytes, size, true);
        if (status == TRIPOD_OK)
            status = size_windows(xml, why);
    } else {
        status = TP_FAIL(why, TRIPOD_OUT_OF_MEMORY, "no memory for the model");
    }
    if (numbers)
        freelocale(numbers);
    XML_ParserFree(parser);
    free(xml);
    return status;
}
#else
tripod_status tp_read_opencv_model(const u8 *bytes, size_t size, tp_model *model, tripod_message *why) {
    return BAD_MODEL("this is not a tripod model, and tripod was built without expat and zlib, which OpenCV's need");
}
#endif
