find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

apex_library(test_support
  SOURCES support/*.cc
  PUBLIC apex_plan GTest::gmock GTest::gtest nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# One program for each folder. Tests need no optimizing, and build faster without.
function(apex_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${folder}_tests ${sources})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE test_support GTest::gtest_main ${ARGN})
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

apex_tests(common apex_rpc)
apex_tests(market Parquet::parquet_shared)
apex_tests(rl)
apex_tests(replay_server apex_replay)
apex_tests(model apex_model)
apex_tests(actor apex_actor)
apex_tests(learner apex_learner apex_actor apex_replay)
apex_tests(evaluation apex_evaluation)
apex_tests(experiment apex_training)
apex_tests(end_to_end apex_rpc)
add_dependencies(end_to_end_tests programs)

# These hold the programs against Python oracles and a real browser.
add_test(NAME python_checks
  COMMAND ${PROJECT_SOURCE_DIR}/.env-checks/bin/python -m pytest -q -rs ${CMAKE_CURRENT_SOURCE_DIR}/python)
# These do harm to real processes.
add_test(NAME fault_checks
  COMMAND ${PROJECT_SOURCE_DIR}/.env-checks/bin/python -m pytest -q -rs ${CMAKE_CURRENT_SOURCE_DIR}/faults)
set_tests_properties(python_checks fault_checks PROPERTIES
  ENVIRONMENT APEX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} TIMEOUT 2400)

# The fuzzers bring Clang's sanitizers, which cannot be linked with GCC's.
if(NOT APEX_SANITIZE)
  add_subdirectory(fuzz)
endif()
