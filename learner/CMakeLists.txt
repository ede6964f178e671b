apex_library(apex_learner
  SOURCES dqn_update.cc examiner.cc group_queue.cc group_run.cc group_trainer.cc input_penalty.cc lead.cc
          parameter_service.cc progress.cc snapshots.cc study.cc work_board.cc
  PUBLIC apex_evaluation
  PRIVATE indicators::indicators)
apex_program(apex-learner apex_learner)
