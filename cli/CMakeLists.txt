apex_library(apex_cli
  SOURCES backtest.cc certs.cc children.cc export.cc inspect.cc signal.cc supervisor.cc synth.cc
          train.cc
  PUBLIC apex_evaluation
  PRIVATE OpenSSL::Crypto)
apex_program(apex apex_cli)
