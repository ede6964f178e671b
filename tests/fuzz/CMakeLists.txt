# Fuzzers: our own parsers under libFuzzer, AddressSanitizer and UBSan.
add_custom_target(fuzzers)

# NAME_fuzzer.cc defines FuzzTargets(). SOURCES, from the project's root, are compiled again with
# the sanitizers, as one unit; whatever else they call comes from LINK as it is. Each of RUNS is a
# target and the number of inputs that `make test` tries on it, such as date=20000.
function(apex_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "RUNS;SOURCES;LINK")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  set(program ${name}_fuzzer)
  add_executable(${program} driver.cc ${program}.cc ${arg_SOURCES})
  set(clang ${CMAKE_CURRENT_SOURCE_DIR}/with-clang)
  # The sanitized copies stay out of compile_commands.json, so that each file is linted once.
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    CXX_COMPILER_LAUNCHER ${clang} CXX_LINKER_LAUNCHER ${clang} EXPORT_COMPILE_COMMANDS OFF)
  set_source_files_properties(driver.cc ${program}.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_compile_options(${program} PRIVATE ${SANITIZERS} -fsanitize=fuzzer -O0)
  target_link_options(${program} PRIVATE ${SANITIZERS} -fsanitize=fuzzer)
  target_link_libraries(${program} PRIVATE ${arg_LINK})
  add_dependencies(fuzzers ${program})
  foreach(run IN LISTS arg_RUNS)
    string(REPLACE "=" ";-runs=" arguments ${run})
    list(GET arguments 0 target)
    add_test(NAME fuzz_${target} COMMAND ${program} ${arguments} -seed=1 -verbosity=0)
    set_tests_properties(fuzz_${target} PROPERTIES TIMEOUT 600)
  endforeach()
endfunction()

file(GLOB_RECURSE reader RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/market/reader/*.cc ${PROJECT_SOURCE_DIR}/market/checks/*.cc)
find_package(libzip CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
apex_fuzzer(reader RUNS number=40000 date=40000 name=4000 file=2000
  SOURCES ${reader} market/bars.cc market/price_file.cc
  LINK apex_common Arrow::arrow_shared Parquet::parquet_shared ICU::uc libzip::zip pugixml::pugixml)
apex_fuzzer(messages RUNS model=1500 plan=6000 request=6000 block=3000 priorities=3000 result=6000
  SOURCES common/storage/sealed.cc learner/update/group_result.cc market/features/feature_table.cc
          market/trading/simulator.cc model/model_file.cc model/network_shape.cc
          replay_server/group_replay.cc replay_server/replay_table.cc replay_server/sum_tree.cc
          rl/plan/plan_message.cc
  LINK apex_model apex_plan absl::log_globals)
