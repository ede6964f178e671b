apex_library(apex_cli
  SOURCES backtest.cc children.cc export.cc inspect.cc signal.cc synth.cc train.cc
  PUBLIC apex_evaluation)
apex_program(apex apex_cli)
