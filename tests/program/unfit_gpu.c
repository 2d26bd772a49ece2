/* An OpenCL driver with one GPU that opens, but cannot do the work. UNFIT says why. The test adds the calls that only
 * need to succeed. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

static int is_unfit_by(const char *cause) {
    const char *chosen = getenv("UNFIT");
    return chosen && strcmp(chosen, cause) == 0;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    *platforms = NULL;
    *num_platforms = 1;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries, cl_device_id *devices,
                      cl_uint *num_devices) {
    *devices = NULL;
    *num_devices = 1;
    return CL_SUCCESS;
}

/* Every other answer is 1, which also makes a name of one character. */
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret) {
    const cl_ulong division = is_unfit_by("division") ? 0 : CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    const cl_ulong answer = param_name == CL_DEVICE_TYPE                  ? CL_DEVICE_TYPE_GPU
                            : param_name == CL_DEVICE_SINGLE_FP_CONFIG    ? CL_FP_DENORM | division
                            : param_name == CL_DEVICE_MAX_WORK_GROUP_SIZE ? 1024
                                                                          : 1;
    memcpy(param_value, &answer, param_value_size < sizeof answer ? param_value_size : sizeof answer);
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void *param_value, size_t *param_value_size_ret) {
    memset(param_value, 0, param_value_size);
    return CL_SUCCESS;
}

static void *make_handle(cl_int *error) {
    static char handle;
    *error = CL_SUCCESS;
    return &handle;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices, const cl_device_id *devices,
                           void (*pfn_notify)(const char *, const void *, size_t, void *), void *user_data,
                           cl_int *errcode_ret) {
    return make_handle(errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int *errcode_ret) {
    return make_handle(errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret) {
    void *buffer = make_handle(errcode_ret);
    *errcode_ret = is_unfit_by("memory") ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
    return buffer;
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret) {
    memset(param_value, 1, param_value_size);
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                     cl_int *errcode_ret) {
    return make_handle(errcode_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                      void (*pfn_notify)(cl_program, void *), void *user_data) {
    return is_unfit_by("compiler") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    return make_handle(errcode_ret);
}
