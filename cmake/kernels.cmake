# Finds the kernels' versions by their file names, and adds them to the target `tripod_objects`.

# Each _simd.c file is compiled once for each instruction set.
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS src/*_simd.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(instruction_sets avx2 avx512)
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mtune=skylake)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
  set(intrinsics <immintrin.h>)
  set(avx2_feature avx2)
  set(avx512_feature avx512bw)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(instruction_sets neon)
  set(intrinsics <arm_neon.h>)
  set(neon_feature asimd)
endif()
foreach(set IN LISTS instruction_sets)
  add_library(tripod_${set} OBJECT ${simd_sources})
  target_link_libraries(tripod_${set} PRIVATE tripod_internal)
  target_compile_options(tripod_${set} PRIVATE -fopenmp-simd ${${set}_flags})
  # GCC otherwise leaves long chains of arithmetic one after the other, where they could overlap.
  target_compile_options(tripod_${set} PRIVATE "$<$<C_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
  target_compile_definitions(tripod_${set} PRIVATE TP_VECTORS)
  target_precompile_headers(tripod_${set} PRIVATE ${intrinsics})
  # Code that this processor cannot run has nothing to show to a sanitizer.
  if(TRIPOD_SANITIZE)
    file(STRINGS /proc/cpuinfo runs_here REGEX " ${${set}_feature}( |$)")
    if(NOT runs_here)
      target_compile_options(tripod_${set} PRIVATE -O0 -fno-sanitize=all)
    endif()
  endif()
  list(APPEND library_objects $<TARGET_OBJECTS:tripod_${set}>)
endforeach()

# Narrows a list of architectures to those that this machine's GPUs would load: for each, the newest that it can run.
function(keep_local_architectures list)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE listed ERROR_QUIET)
  string(REGEX MATCHALL "[^\n]+" capabilities "${listed}")
  list(TRANSFORM capabilities REPLACE "\\." "")
  set(kept "")
  foreach(capability IN LISTS capabilities)
    set(best "")
    foreach(architecture IN LISTS ${list})
      if(architecture LESS_EQUAL capability)
        set(best ${architecture})
      endif()
    endforeach()
    list(APPEND kept ${best})
  endforeach()
  list(REMOVE_DUPLICATES kept)
  list(SORT kept COMPARE NATURAL)
  set(${list} "${kept}" PARENT_SCOPE)
endfunction()

# Each .gpu file is embedded as OpenCL source and, where there is an nvcc, as a fatbin.
if(TRIPOD_CUDA)
  find_program(TRIPOD_NVCC nvcc PATHS /usr/local/cuda/bin)
endif()
set(architectures ${TRIPOD_CUDA_ARCHITECTURES})
if(NOT TRIPOD_CUDA OR NOT TRIPOD_NVCC)
  set(architectures "")
  message(STATUS "Building without CUDA kernels")
elseif(TRIPOD_LOCAL_GPUS)
  keep_local_architectures(architectures)
  if(NOT architectures)
    message(NOTICE "No GPU here can run the CUDA kernels, so they are left out. `make` builds them.")
  endif()
endif()

set(oldest 0)
set(nvcc_flags -fatbin -x cu -fmad=false -Xfatbin=-compress-all ${TRIPOD_NVCC_FLAGS})
if(architectures)
  list(GET architectures 0 oldest)
  list(GET architectures -1 newest)
  list(APPEND nvcc_flags -gencode=arch=compute_${newest},code=compute_${newest})
endif()
# On this file alone, so that a change of architectures does not compile the whole library again.
set_source_files_properties(src/device/cuda.c PROPERTIES COMPILE_DEFINITIONS
                            "TP_WITH_CUDA=$<BOOL:${oldest}>;TP_OLDEST_CUDA_ARCHITECTURE=${oldest}")
foreach(architecture IN LISTS architectures)
  list(APPEND nvcc_flags -gencode=arch=compute_${architecture},code=sm_${architecture})
endforeach()
if(TRIPOD_WERROR)
  list(APPEND nvcc_flags -Werror=all-warnings)
endif()

file(GLOB_RECURSE gpu_sources CONFIGURE_DEPENDS src/*.gpu)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS src/*.h)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/gpu)
foreach(source IN LISTS gpu_sources)
  get_filename_component(name ${source} NAME_WE)
  set(stem ${PROJECT_BINARY_DIR}/gpu/${name})
  set(fatbin "")
  if(architectures AND TRIPOD_FATBINS)
    set(fatbin ${TRIPOD_FATBINS}/${name}.fatbin)
  elseif(architectures)
    set(fatbin ${stem}.fatbin)
    add_custom_command(
      OUTPUT ${fatbin}
      COMMAND ${TRIPOD_NVCC} ${nvcc_flags} -I${PROJECT_SOURCE_DIR}/src -MD -MF ${stem}.d -o ${fatbin} ${source}
      DEPENDS ${source}
      DEPFILE ${stem}.d
      VERBATIM)
  endif()
  add_custom_command(
    OUTPUT ${stem}.c
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DROOT=${PROJECT_SOURCE_DIR}/src -DOUTPUT=${stem} -DFATBIN=${fatbin}
            -P ${PROJECT_SOURCE_DIR}/cmake/embed_gpu.cmake
    DEPENDS ${source} ${headers} ${fatbin} cmake/embed_gpu.cmake
    VERBATIM)
  target_sources(tripod_objects PRIVATE ${stem}.c)
endforeach()
