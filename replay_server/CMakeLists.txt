apex_library(apex_replay
  SOURCES group_replay.cc replay_service.cc replay_table.cc sum_tree.cc
  PUBLIC apex_common)
apex_program(apex-replay apex_replay)
