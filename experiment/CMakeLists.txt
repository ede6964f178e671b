apex_library(apex_experiment SOURCES *.cc EXCEPT training PUBLIC apex_evaluation)

# Only training needs LibTorch, so the other commands start without loading it.
apex_library(apex_training SOURCES training/*.cc PUBLIC apex_experiment apex_learner)
