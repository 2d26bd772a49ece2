#include "detectors/onnx_api.h"

#include "base/files.h"

#include <dlfcn.h>
#include <glob.h>
#include <libavutil/bprint.h>
#include <libgen.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define IN_PACKAGE "onnxruntime/capi/libonnxruntime.so*"
#define IN_ENVIRONMENT "lib/python3*/site-packages/" IN_PACKAGE

/* From the folder of the file that holds this code. */
static const char *const places[] = {
    "../" IN_PACKAGE,             /* The Python package, once it is installed. */
    "../" IN_ENVIRONMENT,         /* A program in an environment's bin. */
    "venv/" IN_ENVIRONMENT,       /* The program and the library in a build folder. */
    "../../venv/" IN_ENVIRONMENT, /* The Python package there. */
};

static void *open_in(const char *folder, const char *pattern) {
    AVBPrint escaped;
    av_bprint_init(&escaped, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprint_escape(&escaped, folder, "*?[", AV_ESCAPE_MODE_BACKSLASH, 0);
    glob_t found = {0};
    void *library = glob(join_path(escaped.str, pattern).text, 0, NULL, &found) == 0
                        ? dlopen(found.gl_pathv[found.gl_pathc - 1], RTLD_NOW)
                        : NULL;
    globfree(&found);
    av_bprint_finalize(&escaped, NULL);
    return library;
}

static void *open_nearby(void) {
    Dl_info unused;
    struct link_map *own;
    char file[PATH_MAX];
    if (!dladdr1(places, &unused, (void **)&own, RTLD_DL_LINKMAP) ||
        !realpath(*own->l_name ? own->l_name : "/proc/self/exe", file))
        return NULL;
    const char *folder = dirname(file);
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT(places); i++)
        library = open_in(folder, places[i]);
    return library;
}

static outcome open_library(void **library) {
    const char *named = getenv("TRIPOD_ONNXRUNTIME");
    struct stat facts;
    if (named && *named) {
        const bool is_folder = stat(named, &facts) == 0 && S_ISDIR(facts.st_mode);
        *library = is_folder ? open_in(named, "libonnxruntime.so*") : dlopen(named, RTLD_NOW);
    } else if (!(*library = open_nearby()) && !(*library = dlopen("libonnxruntime.so.1", RTLD_NOW))) {
        *library = dlopen("libonnxruntime.so", RTLD_NOW);
    }
    if (*library)
        return DONE;
    const char *cause = named && *named ? dlerror() : "it was not found";
    return fail(
        TRIPOD_WRONG_USAGE,
        "--objects needs ONNX Runtime (%s); install it with \"pip install 'tripod-cv[objects]'\", or with 'make "
        "objects' in a checkout, or set TRIPOD_ONNXRUNTIME to its libonnxruntime.so",
        cause ? cause : "the folder that TRIPOD_ONNXRUNTIME names does not have it");
}

outcome load_onnx_runtime(onnx_api *api) {
    typedef struct api_base {
        void *const *(*table)(uint32_t version);
        const char *(*version)(void);
    } api_base;
    void *library;
    TRY(open_library(&library));
    const api_base *(*get_base)(void) = dlsym(library, "OrtGetApiBase");
    if (!get_base)
        return fail(TRIPOD_WRONG_USAGE, "the library that TRIPOD_ONNXRUNTIME names is not ONNX Runtime");
    void *const *table = get_base()->table(ONNX_API_VERSION);
    if (!table)
        return fail(TRIPOD_WRONG_USAGE, "--objects needs ONNX Runtime 1.%d or later, but found %s", ONNX_API_VERSION,
                    get_base()->version());
#define TAKE(place, result, name, parameters) api->name = table[place];
    ONNX_CALLS(TAKE)
    return DONE;
}
