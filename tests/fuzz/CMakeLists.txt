# Fuzzers: our own parsers under AddressSanitizer and UBSan, steered by the compiler's coverage.
# GCC cannot compile Abseil's tables with UBSan's null checks; AddressSanitizer sees null pointers.
set(sanitize -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
             -fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute)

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
  # Sanitizers make GCC warn falsely, and the ordinary build has warned already.
  target_compile_options(${program} PRIVATE ${sanitize} -fsanitize-coverage=trace-pc -O0 -g1 -w)
  # NDEBUG_SANITIZER keeps Abseil's tables laid out as in its installed library.
  target_compile_definitions(${program} PRIVATE _GLIBCXX_ASSERTIONS NDEBUG_SANITIZER)
  target_link_options(${program} PRIVATE ${sanitize})
  target_link_libraries(${program} PRIVATE fuzz_engine ${arg_LINK})
  add_dependencies(fuzzers ${program})
  add_test(NAME ${program} COMMAND ${program} --runs ${arg_RUNS})
  set_tests_properties(${program} PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB reader RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/market/reader/*.cc)
apex_fuzzer(reader RUNS 2000 SOURCES ${reader}
  LINK Arrow::arrow_shared Parquet::parquet_shared ICU::uc)
