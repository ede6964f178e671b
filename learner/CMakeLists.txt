apex_library(apex_learner
  SOURCES *.cc
  PUBLIC apex_evaluation apex_plan apex_rpc aten
  PRIVATE aten_cuda indicators::indicators)
