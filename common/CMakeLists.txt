apex_library(apex_common
  SOURCES files.cc log.cc program.cc rpc.cc settings.cc settings_check.cc time.cc
  PUBLIC apex_proto CLI11::CLI11 absl::cleanup absl::flat_hash_map absl::absl_log absl::status
         absl::status_macros absl::statusor absl::str_format absl::strings absl::synchronization
         absl::time
  PRIVATE toml absl::log_globals absl::log_initialize absl::log_sink_registry)
set_property(SOURCE program.cc PROPERTY COMPILE_DEFINITIONS APEX_VERSION="${PROJECT_VERSION}")
