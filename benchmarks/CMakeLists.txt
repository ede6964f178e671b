find_package(benchmark CONFIG REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(parts EXCLUDE_FROM_ALL actor_part.cc processor_part.cc replay_part.cc)
target_link_libraries(parts PRIVATE apex_actor apex_replay benchmark::benchmark_main)

add_executable(update EXCLUDE_FROM_ALL update/main.cc)
target_link_libraries(update PRIVATE apex_learner)

add_executable(stand_ins EXCLUDE_FROM_ALL stand_ins.cc)
target_link_libraries(stand_ins PRIVATE apex_learner)

add_custom_target(benchmarks DEPENDS parts update stand_ins)
