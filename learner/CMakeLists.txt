apex_library(apex_learner
  SOURCES checkpoint_store.cc device_feed.cc dqn_update.cc examiner.cc group_queue.cc
          group_result.cc group_run.cc group_trainer.cc host_feed.cc input_penalty.cc joiner.cc
          lead.cc lead_service.cc parameter_service.cc progress.cc run_folder.cc snapshots.cc
          station.cc step_graph.cc study.cc target_table.cc torch_backend.cc work_board.cc
          worker.cc
  PUBLIC apex_evaluation aten
  PRIVATE aten_cuda indicators::indicators)
apex_program(apex-learner apex_learner)
