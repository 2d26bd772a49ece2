# Writes the C file that embeds one .gpu program: its source with the includes in place, for OpenCL to
# build at run time, and its CUDA fatbin if there is one.
#   cmake -DSOURCE=x.gpu -DROOT=src -DOUTPUT=stem [-DFATBIN=x.fatbin] -P embed_gpu.cmake
cmake_minimum_required(VERSION 3.22)

function(flatten path result)
  file(READ "${path}" text)
  # What only the host compiles comes last in a shared header, and brings in the rest of the library.
  string(REGEX REPLACE "#ifdef TP_HOST\n#include \"device/context.h\".*" "#endif\n" text "${text}")
  while(text MATCHES "#include \"([^\"]+)\"")
    set(directive "${CMAKE_MATCH_0}")
    flatten("${ROOT}/${CMAKE_MATCH_1}" included)
    string(REPLACE "${directive}" "${included}" text "${text}")
  endwhile()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

get_filename_component(name "${SOURCE}" NAME_WE)
flatten("${SOURCE}" text)
file(WRITE "${OUTPUT}.cl" "${text}")

function(embed symbol path)
  string(APPEND code "extern const char ${symbol}[] __attribute__((visibility(\"hidden\")));\n"
         "__asm__(\".pushsection .rodata\\n.balign 64\\n${symbol}: .incbin \\\"${path}\\\"\\n.byte 0\\n.popsection\");\n")
  set(code "${code}" PARENT_SCOPE)
endfunction()

set(code "#include \"device/backend.h\"\n")
embed(${name}_source "${OUTPUT}.cl")
set(fatbin NULL)
if(FATBIN)
  embed(${name}_fatbin "${FATBIN}")
  set(fatbin ${name}_fatbin)
endif()
set(fields "\"${name}\", ${name}_source, ${fatbin}, TRIPOD_DEVICE_FAILED")
file(WRITE "${OUTPUT}.c" "${code}const tp_gpu_program tp_${name}_gpu = {${fields}};\n")
