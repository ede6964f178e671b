apex_library(apex_actor SOURCES actor.cc block_maker.cc n_step.cc player.cc PUBLIC apex_model)
apex_program(apex-actor apex_actor)
