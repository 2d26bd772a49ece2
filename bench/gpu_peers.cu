/* CUB, NPP and the floors, for gpu_peers.py. Everything runs on the default stream, with contiguous images. */
#include <cub/cub.cuh>
#include <npp.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

static const size_t scratch_bytes = 256 << 20;

static void *scratch() {
    static void *memory;
    if (!memory)
        cudaMalloc(&memory, scratch_bytes);
    return memory;
}

static NppStreamContext describe_gpu() {
    cudaDeviceProp gpu;
    cudaGetDeviceProperties(&gpu, 0);
    return {0,
            0,
            gpu.multiProcessorCount,
            gpu.maxThreadsPerMultiProcessor,
            gpu.maxThreadsPerBlock,
            gpu.sharedMemPerBlock,
            gpu.major,
            gpu.minor};
}

static NppStreamContext npp() {
    static const NppStreamContext context = describe_gpu();
    return context;
}

struct row_start {
    int width;
    __host__ __device__ int operator()(int row) const { return row * width; }
};

template <class In, class Out> static int cub_whole(In *src, Out *dst, int width, int height) {
    size_t bytes = scratch_bytes;
    return cub::DeviceReduce::Sum(scratch(), bytes, src, dst, width * height);
}

template <class In, class Out> static int cub_rows(In *src, Out *dst, int width, int height) {
    size_t bytes = scratch_bytes;
    const auto starts = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), row_start{width});
    return cub::DeviceSegmentedReduce::Sum(scratch(), bytes, src, dst, height, starts, starts + 1);
}

/* Reads and writes so many 16-byte vectors, and does nothing else. */
__global__ void move_bytes(const uint4 *src, long reads, uint4 *dst, long writes) {
    const long first = blockIdx.x * 1024L + threadIdx.x;
    uint4 mixed = {0, 0, 0, 0};
#pragma unroll
    for (int i = 0; i < 1024; i += 256) {
        const uint4 read = first + i < reads ? src[first + i] : uint4{};
        mixed = {mixed.x ^ read.x, mixed.y ^ read.y, mixed.z ^ read.z, mixed.w ^ read.w};
    }
    /* The second condition keeps the loads alive. */
    for (int i = 0; i < 1024; i += 256)
        if (first + i < writes || (mixed.x ^ mixed.y ^ mixed.z ^ mixed.w) == 0x12345679)
            dst[first + i < writes ? first + i : 0] = mixed;
}

#define PEER(name, In, Out) extern "C" int name(In *src, Out *dst, int width, int height)

PEER(cub_whole_uint8, Npp8u, long) { return cub_whole(src, dst, width, height); }
PEER(cub_whole_float32, float, float) { return cub_whole(src, dst, width, height); }
PEER(cub_rows_uint8, Npp8u, int) { return cub_rows(src, dst, width, height); }
PEER(cub_rows_float32, float, float) { return cub_rows(src, dst, width, height); }
PEER(npp_whole_uint8, Npp8u, double) {
    return nppiSum_8u_C1R_Ctx(src, width, {width, height}, (Npp8u *)scratch(), dst, npp());
}
PEER(npp_whole_float32, float, double) {
    return nppiSum_32f_C1R_Ctx(src, 4 * width, {width, height}, (Npp8u *)scratch(), dst, npp());
}
PEER(npp_integral, Npp8u, int) {
    return nppiIntegral_8u32s_C1R_Ctx(src, width, dst, 4 * (width + 1), {width, height}, 0, npp());
}

PEER(npp_pyr_down, Npp8u, Npp8u) {
    static float *weights;
    if (!weights) {
        const float taps[] = {1 / 16.F, 4 / 16.F, 6 / 16.F, 4 / 16.F, 1 / 16.F};
        cudaMalloc(&weights, sizeof taps);
        cudaMemcpy(weights, taps, sizeof taps, cudaMemcpyHostToDevice);
    }
    return nppiFilterGaussPyramidLayerDownBorder_8u_C1R_Ctx(src, width, {width, height}, {0, 0}, dst, width / 2,
                                                            {width / 2, height / 2}, 2, 5, weights, NPP_BORDER_MIRROR,
                                                            npp());
}

/* The last two are the bytes to read and to write. */
PEER(floor_of, uint4, uint4) {
    const long reads = width / 16, writes = height / 16;
    move_bytes<<<(std::max(reads, writes) + 1023) / 1024, 256>>>(src, reads, dst, writes);
    return cudaGetLastError();
}
