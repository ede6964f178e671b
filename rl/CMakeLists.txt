apex_library(apex_rl SOURCES *.cc EXCEPT plan PUBLIC apex_common)
apex_library(apex_plan SOURCES plan/*.cc PUBLIC apex_rl apex_market)
