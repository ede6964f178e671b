list(TRANSFORM APEX_FOLDERS REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/*" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE everything CONFIGURE_DEPENDS ${patterns})
list(FILTER everything INCLUDE REGEX "\\.(cc|h|inc|proto)$")
find_file(ONEDNN_VERSION_HEADER oneapi/dnnl/dnnl_version.h REQUIRED)
find_file(TORCH_VERSION_HEADER NAMES torch/headeronly/version.h torch/csrc/api/include/torch/version.h REQUIRED)
list(APPEND everything ${ONEDNN_VERSION_HEADER} ${TORCH_VERSION_HEADER})
set(tools ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${absl_VERSION} ${Protobuf_VERSION}
  ${gRPC_VERSION} ${Arrow_VERSION})
add_custom_command(OUTPUT build_id.cc
  COMMAND ${CMAKE_COMMAND} -DOUT=build_id.cc -DVERSION=${PROJECT_VERSION} "-DSOURCES=${everything}"
          "-DTOOLS=${tools}" -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS ${everything} ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  VERBATIM)

apex_library(apex_common
  SOURCES *.cc EXCEPT rpc GENERATED build_id.cc
  PUBLIC apex_proto CLI11::CLI11 absl::cleanup absl::crc32c absl::flat_hash_map
         absl::status absl::status_macros absl::statusor absl::str_format absl::strings
         absl::synchronization absl::time
  PRIVATE toml glog::glog absl::log_globals absl::log_initialize absl::log_sink_registry)

apex_library(apex_rpc
  SOURCES rpc/*.cc
  PUBLIC apex_common apex_services prometheus-cpp::core
  PRIVATE gRPC::grpc++_reflection prometheus-cpp::pull absl::log_sink_registry)
