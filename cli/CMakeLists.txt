apex_library(apex_cli SOURCES *.cc PUBLIC apex_experiment apex_rl apex_rpc PRIVATE OpenSSL::Crypto)
apex_program(apex main.cc apex_cli)
apex_program(apex-learner learner/main.cc apex_training)
