/* Sharing a queue and memory with the caller's own OpenCL code. */
#include "support.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static void the_callers_queue_and_buffer_are_used(void **state) {
    cl_platform_id platform;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) {
        print_message("there is no OpenCL device\n");
        skip();
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 12, NULL, NULL);
    tripod_context *ctx = open_device("opencl", 1, queue);
    assert_ptr_equal(tripod_context_stream(ctx), queue);

    uint8_t bytes[12] = {255, 0, 0, 0, 255, 0, 0, 0, 255};
    const tripod_image colours = {TRIPOD_OPENCL, TRIPOD_U8, 3, buffer, 0, 3, 1, 9};
    tripod_image gray = {TRIPOD_OPENCL, TRIPOD_U8, 1, buffer, 9, 3, 1, 3};
    assert_int_equal(clEnqueueWriteBuffer(queue, buffer, false, 0, 9, bytes, 0, NULL, NULL), 0);
    assert_ok(tripod_gray(ctx, &colours, TRIPOD_RGB, &gray));
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, true, 9, 3, bytes + 9, 0, NULL, NULL), 0);
    assert_memory_equal(bytes + 9, ((uint8_t[]){76, 150, 29}), 3);

    gray.offset++;
    assert_refused(ctx, tripod_gray(ctx, &colours, TRIPOD_RGB, &gray), "outside its buffer of 12 bytes");
    tripod_context_destroy(ctx);
    assert_int_equal(clFinish(queue), 0);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static void a_wrong_expression_is_refused_with_the_compilers_words(void **state) {
    tripod_context *ctx = open_device("opencl", 1, NULL);
    if (!ctx)
        skip();
    const tripod_operator_params params = {sizeof params, TRIPOD_F32, .expression = "a + bogus"};
    tripod_operator *op;
    assert_refused(ctx, tripod_operator_create(ctx, &params, &op), "bogus");
    tripod_context_destroy(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_callers_queue_and_buffer_are_used),
                                       cmocka_unit_test(a_wrong_expression_is_refused_with_the_compilers_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
