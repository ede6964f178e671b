apex_library(apex_actor SOURCES *.cc PUBLIC apex_model apex_plan apex_rpc)
apex_program(apex-actor main.cc apex_actor)
