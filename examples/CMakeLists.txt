# Builds the examples against an installed tripod, as C and as C++.
cmake_minimum_required(VERSION 3.22)
project(tripod-examples C CXX)
find_package(tripod 0.1 REQUIRED)

foreach(name events people)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE tripod::tripod)

  configure_file(${name}.c ${name}.cpp COPYONLY)
  add_executable(${name}-static-cpp ${PROJECT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name}-static-cpp PRIVATE tripod::static)
endforeach()

if(TARGET tripod::engine)
  add_executable(count count.c)
  target_link_libraries(count PRIVATE tripod::engine)
endif()
