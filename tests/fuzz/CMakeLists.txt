# Fuzzers: our own parsers under AddressSanitizer and UBSan, steered by the compiler's coverage.

add_library(fuzz_engine OBJECT engine.cc)
target_compile_options(fuzz_engine PRIVATE -O1)
target_link_libraries(fuzz_engine PUBLIC apex_common)

add_custom_target(fuzzers)

# NAME_fuzzer.cc defines FuzzTargets(). SOURCES, from the project's root, are compiled again with
# the sanitizers, as one unit; whatever else they call comes from LINK as it is.
function(apex_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "RUNS" "SOURCES;LINK")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  set(program ${name}_fuzzer)
  add_executable(${program} ${program}.cc ${arg_SOURCES})
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(${program}.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # The sanitized copies stay out of compile_commands.json, so that each file is linted once.
  set_target_properties(${program} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${program} PRIVATE ${SANITIZERS} -fsanitize-coverage=trace-pc -O0)
  target_link_options(${program} PRIVATE ${SANITIZERS})
  target_link_libraries(${program} PRIVATE fuzz_engine ${arg_LINK})
  add_dependencies(fuzzers ${program})
  add_test(NAME ${program} COMMAND ${program} --runs ${arg_RUNS})
  set_tests_properties(${program} PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB_RECURSE reader RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/market/reader/*.cc ${PROJECT_SOURCE_DIR}/market/checks/*.cc)
find_package(libzip CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
apex_fuzzer(reader RUNS 2000 SOURCES ${reader} market/bars.cc market/price_file.cc
  LINK Arrow::arrow_shared Parquet::parquet_shared ICU::uc libzip::zip pugixml::pugixml)
apex_fuzzer(messages RUNS 1500
  SOURCES common/storage/sealed.cc learner/update/group_result.cc market/features/feature_table.cc rl/plan/plan_message.cc
          market/trading/simulator.cc model/model_file.cc model/network_shape.cc replay_server/group_replay.cc
          replay_server/replay_table.cc replay_server/sum_tree.cc
  LINK apex_model apex_plan absl::log_globals)
