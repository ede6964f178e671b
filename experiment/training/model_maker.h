// Makes each trained walk into a model, with the voting rule that validation data chooses for it.
#pragma once

#include "evaluation/ensemble/rule_choice.h"
#include "experiment/training/walk_trainer.h"
#include "model/model_file.h"

namespace apex {

class ModelMaker {
 public:
  // `experiment` must outlive it. `evidence` is what an earlier maker left, or null.
  ModelMaker(const Experiment& experiment, const Json& evidence);

  // Walks must come in order, because each pools the validation spans before it.
  Model Make(int walk, const TrainedWalk& trained);

  // What later walks' choices need to know of those so far.
  Json Evidence();

 private:
  const Experiment& experiment_;
  RuleChooser chooser_;
};

}  // namespace apex
