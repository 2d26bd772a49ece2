/* Fails each allocation and each driver call in turn. The result must be a status with a message, or success where
 * the library can do without, and nothing may leak.
 *   tripod-faults DEVICE [PATTERN OF USES] */
#include "device/context.h"
#include "faults.h"
#include "uses.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *name, const char *failed, const char *fault, const char *message) {
    if (holds)
        return;
    printf("FAILED: %s, after a failure of %s: %s (%s)\n", name, failed ? failed : "nothing", fault, message);
    exit(1);
}

static tripod_context *open_despite_faults(const char *device) {
    tripod_context_params params;
    tripod_context_defaults(&params, sizeof params);
    params.device = device;
    params.threads = 2;
    for (;;) {
        tripod_context *ctx;
        tripod_message why;
        arm_fault();
        const tripod_status status = tripod_context_create(&params, &ctx, &why);
        const char *failed = disarm_fault();
        require(status == TRIPOD_OK || (failed && *why.text && !ctx), "opening", failed, "no context", why.text);
        if (!failed)
            return ctx;
        tripod_context_destroy(ctx);
        require(!resources_held(), "opening", failed, "a leak", "");
    }
}

/* One context serves all rounds, since loading kernels takes long. */
static void try_use(const char *device, const use *tried) {
    tripod_context *ctx = open_despite_faults(device);
    ctx->bytes_per_thread = 1024;
    int faults = 0, survived = 0;
    for (const char *failed = ""; failed;) {
        handles with = {.ctx = ctx};
        *ctx->device.message.text = 0;
        arm_fault();
        tripod_status status = tried->run(&with);
        status = status ? status : tripod_wait(ctx);
        failed = disarm_fault();
        const char *message = tripod_context_message(ctx);
        const bool is_fitting = status == TRIPOD_OUT_OF_MEMORY || status == TRIPOD_DEVICE_FAILED;
        require(status == TRIPOD_OK || (failed && is_fitting && *message), tried->name, failed, "a wrong status",
                message);
        release_handles(&with);
        tripod_wait(ctx);
        faults += failed != NULL;
        survived += failed && status == TRIPOD_OK;
    }
    tripod_context_destroy(ctx);
    require(faults > survived && !resources_held(), tried->name, "any call",
            resources_held() ? "a leak" : "none was noticed", "");
    printf("%-10s %4d faults, of which %d needed no error\n", tried->name, faults, survived);
}

int main(int argc, char **argv) {
    require(argc > 1, "usage", NULL, "tripod-faults DEVICE [PATTERN OF USES]", "");
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const use *tried = uses; tried->name; tried++)
        if (argc < 3 || fnmatch(argv[2], tried->name, FNM_EXTMATCH) == 0)
            try_use(argv[1], tried);
    return 0;
}
