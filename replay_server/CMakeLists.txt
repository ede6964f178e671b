apex_library(apex_replay SOURCES *.cc PUBLIC apex_rl apex_rpc)
apex_program(apex-replay main.cc apex_replay)
