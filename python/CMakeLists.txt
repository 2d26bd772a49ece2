function(add_extension name library)
  Python_add_library(${name} MODULE WITH_SOABI ${ARGN})
  # The buffer protocol joined the stable ABI in 3.11.
  if(Python_VERSION VERSION_GREATER_EQUAL 3.11)
    target_compile_definitions(${name} PRIVATE Py_LIMITED_API=0x030B0000)
    set_target_properties(${name} PROPERTIES SUFFIX .abi3.so)
  endif()
  target_include_directories(${name} PRIVATE native)
  target_link_libraries(${name} PRIVATE ${library})
  # Only the module's entry is exported, so its FFmpeg, if it has its own, meets no other in the process.
  target_link_options(${name} PRIVATE -Wl,--exclude-libs,ALL)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY tripod)
  if(SKBUILD)
    install(TARGETS ${name} DESTINATION tripod)
  endif()
endfunction()

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_extension(_native tripod_static ${native_sources})
# A module of its own, so that the kernels import where there is no FFmpeg.
if(TARGET tripod_engine_static)
  add_extension(_engine tripod_engine_static engine/module.c engine/network.c native/binding.c)
endif()

if(NOT SKBUILD)
  # With these links, build/python holds the whole package.
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tripod/*.py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tripod)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
  endforeach()
endif()
