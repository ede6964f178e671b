#include "model/onnx_export.h"

#include <onnx/onnx_pb.h>

#include <algorithm>
#include <iterator>

#include "absl/strings/str_join.h"
#include "common/storage/packed.h"
#include "common/storage/serialize.h"
#include "model/voting_rule.h"

namespace apex {
namespace {

constexpr int kOpset = 17;
constexpr int kIrVersion = 8;
constexpr int64_t kBatch = -1;

using Dims = std::vector<int64_t>;
using Value = std::string;  // A tensor's name.

class Graph {
 public:
  explicit Graph(onnx::GraphProto& graph) : graph_(graph) { graph_.set_name("ensemble"); }

  template <typename T>
  Value Constant(const std::vector<T>& values, const Dims& dims) {
    onnx::TensorProto& tensor = *graph_.add_initializer();
    tensor.set_name(absl::StrCat("constant", graph_.initializer_size()));
    tensor.set_data_type(std::is_same_v<T, float> ? onnx::TensorProto::FLOAT
                                                  : onnx::TensorProto::INT64);
    tensor.mutable_dims()->Assign(dims.begin(), dims.end());
    tensor.set_raw_data(Pack(values));
    return tensor.name();
  }
  Value Number(double value) { return Constant<float>({static_cast<float>(value)}, {}); }

  Value Op(const char* type, const std::vector<Value>& inputs,
           const std::vector<std::pair<const char*, int>>& attributes = {}) {
    onnx::NodeProto& node = *graph_.add_node();
    node.set_op_type(type);
    node.mutable_input()->Assign(inputs.begin(), inputs.end());
    node.add_output(absl::StrCat(type, graph_.node_size()));
    for (const auto& [name, number] : attributes) {
      onnx::AttributeProto& attribute = *node.add_attribute();
      attribute.set_name(name);
      attribute.set_type(onnx::AttributeProto::INT);
      attribute.set_i(number);
    }
    return node.output(0);
  }

  // 1 where `comparison` holds, otherwise 0.
  Value Where(const char* comparison, const Value& value, double number) {
    return Op("Cast", {Op(comparison, {value, Number(number)})},
              {{"to", onnx::TensorProto::FLOAT}});
  }

  Value Input(const Value& name, const Dims& dims) {
    Declare(*graph_.add_input(), name, dims);
    return name;
  }

  void Output(const Value& name, const Value& value, const Dims& dims) {
    Op("Identity", {value});
    graph_.mutable_node()->rbegin()->set_output(0, name);
    Declare(*graph_.add_output(), name, dims);
  }

 private:
  static void Declare(onnx::ValueInfoProto& info, const Value& name, const Dims& dims) {
    info.set_name(name);
    onnx::TypeProto::Tensor& type = *info.mutable_type()->mutable_tensor_type();
    type.set_elem_type(onnx::TensorProto::FLOAT);
    for (const int64_t size : dims) {
      onnx::TensorShapeProto::Dimension& dim = *type.mutable_shape()->add_dim();
      size == kBatch ? dim.set_dim_param("batch") : dim.set_dim_value(size);
    }
  }

  onnx::GraphProto& graph_;
};

Value Scale(Graph& graph, const Value& observation, const Model& model) {
  std::vector<int> lengths;
  lengths.reserve(model.columns.size());
  for (const InputColumn& column : model.columns) lengths.push_back(column.length);
  const auto [offsets, scales] =
      ForEachInput(model.ensemble.scaling, lengths, AccountInputs(model.settings));
  const int64_t size = std::ssize(scales);
  const Value centred = graph.Op("Sub", {observation, graph.Constant(offsets, {size})});
  return graph.Op("Clip", {graph.Op("Mul", {centred, graph.Constant(scales, {size})}),
                           graph.Number(-kInputLimit), graph.Number(kInputLimit)});
}

// [voters, batch, actions]
Value TowerQ(Graph& graph, Value value, const Panel& panel, const NetworkShape& shape, int tower) {
  const int64_t voters = std::ssize(panel.voters);
  const std::vector<Layer> layers = shape.Layers();
  for (const Layer& layer : layers) {
    std::vector<float> weights;
    std::vector<float> biases;
    for (int64_t voter = 0; voter < voters; ++voter) {
      const float* own = &panel.weights[voter * shape.Size() + tower * shape.TowerSize()];
      for (int64_t in = 0; in < layer.inputs; ++in) {
        for (int64_t out = 0; out < layer.outputs; ++out)
          weights.push_back(own[layer.offset + out * layer.inputs + in]);
      }
      biases.insert(biases.end(), own + layer.bias_offset(), own + layer.end());
    }
    value =
        graph.Op("MatMul", {value, graph.Constant(weights, {voters, layer.inputs, layer.outputs})});
    value = graph.Op("Add", {value, graph.Constant(biases, {voters, 1, layer.outputs})});
    if (&layer != &layers.back()) value = graph.Op("Relu", {value});
  }
  std::vector<float> dueling(shape.actions, 1);  // Q = V + A - mean(A)
  for (int advantage = 0; advantage < shape.actions; ++advantage) {
    for (int action = 0; action < shape.actions; ++action) {
      dueling.push_back(static_cast<float>((action == advantage ? 1 : 0) - 1.0 / shape.actions));
    }
  }
  return graph.Op("MatMul", {value, graph.Constant(dueling, {1 + shape.actions, shape.actions})});
}

// Each voter's target position: [voters, batch].
struct Choices {
  Value targets;
  std::vector<int> seats;
};

Value Targets(Graph& graph, const Value& q, const ActionSpace& actions, Side side, int held) {
  std::vector<float> targets(actions.ActionCount(side));
  for (int action = 0; action < std::ssize(targets); ++action) {
    targets[action] = static_cast<float>(actions.PositionOf(actions.TargetOf(side, action, held)));
  }
  const Value best = graph.Op("ArgMax", {q}, {{"axis", 2}, {"keepdims", 0}});
  return graph.Op("Gather", {graph.Constant(targets, {std::ssize(targets)}), best});
}

Choices Paired(Graph& graph, const Choices& longs, const Choices& shorts) {
  std::vector<int> seats;
  std::ranges::set_intersection(longs.seats, shorts.seats, std::back_inserter(seats));
  const auto seated = [&](const Choices& side) {
    Dims rows;
    for (const int seat : seats)
      rows.push_back(std::ranges::lower_bound(side.seats, seat) - side.seats.begin());
    return graph.Op("Gather", {side.targets, graph.Constant(rows, {std::ssize(rows)})});
  };
  return {graph.Op("Add", {seated(longs), seated(shorts)}), seats};
}

// 1 where enough voters choose `target` or a position beyond it in `direction`, otherwise 0:
// [batch].
Value Carried(Graph& graph, const Choices& choices, double target, int direction,
              double threshold) {
  const Value agree =
      graph.Where(direction > 0 ? "GreaterOrEqual" : "LessOrEqual", choices.targets, target);
  const Value votes =
      graph.Op("ReduceSum", {agree, graph.Constant<int64_t>({0}, {1})}, {{"keepdims", 0}});
  return graph.Where("GreaterOrEqual", votes,
                     VotesNeeded(static_cast<int>(choices.seats.size()), threshold));
}

// As Decide does it: the position goes as far as a vote carries, unless one carries each way.
Value SwingVote(Graph& graph, const Choices& choices, const Value& held, const ActionSpace& actions,
                double threshold) {
  const auto farthest = [&](int direction) {
    Value reached = held;
    for (const int rung : actions.choices()) {
      const double position = actions.PositionOf(rung);
      const Value carried = Carried(graph, choices, position, direction, threshold);
      const Value offered = graph.Op(
          "Where", {graph.Op("Greater", {carried, graph.Number(0)}), graph.Number(position), held});
      reached = graph.Op(direction > 0 ? "Max" : "Min", {reached, offered});
    }
    return reached;
  };
  const Value up = farthest(1);
  const Value down = farthest(-1);
  return graph.Op("Where", {graph.Op("Equal", {up, held}), down,
                            graph.Op("Where", {graph.Op("Equal", {down, held}), up, held})});
}

Value IntradayVote(Graph& graph, const std::vector<Choices>& sides, VotingRule rule) {
  if (rule.kind == Kind::kFull) {
    const Choices full = sides.size() == 3 ? sides[2] : Paired(graph, sides[0], sides[1]);
    return graph.Op("Sub", {Carried(graph, full, 1, 1, rule.threshold),
                            Carried(graph, full, -1, -1, rule.threshold)});
  }
  return graph.Op(
      "Sub", {rule.kind == Kind::kOnlyShort ? graph.Number(0)
                                            : Carried(graph, sides[0], 1, 1, rule.threshold),
              rule.kind == Kind::kOnlyLong ? graph.Number(0)
                                           : Carried(graph, sides[1], -1, -1, rule.threshold)});
}

}  // namespace

std::string DescribeInputs(const Model& model) {
  std::vector<std::string> parts;
  parts.reserve(model.columns.size() + 2);
  for (const InputColumn& column : model.columns) {
    parts.push_back(column.length == 1
                        ? column.name
                        : absl::StrCat(column.name, " x ", column.length, " (oldest first)"));
  }
  if (AccountInputs(model.settings) > 0) parts.emplace_back("position");
  if (AccountInputs(model.settings) > 1) parts.emplace_back("open_profit");
  return absl::StrCat("The observation is ", absl::StrJoin(parts, ", "), ".");
}

absl::StatusOr<std::string> ExportOnnx(const Model& model) {
  onnx::ModelProto message;
  message.set_ir_version(kIrVersion);
  message.add_opset_import()->set_version(kOpset);
  message.set_producer_name("Apex Trader");
  message.set_doc_string(DescribeInputs(model));
  Graph graph(*message.mutable_graph());

  const Settings& settings = model.settings;
  const int width = model.Width();
  const Value observation = graph.Input("observation", {kBatch, width + AccountInputs(settings)});
  const Value inputs = Scale(graph, observation, model);
  const VotingRule rule = RuleOf(settings);
  const ActionSpace actions(settings);
  std::vector<Choices> sides;
  Value q;
  for (const Panel& panel : model.ensemble.panels) {
    const NetworkShape shape = ShapeOf(settings, width, panel.side);
    q = TowerQ(graph, inputs, panel, shape, 0);
    if (shape.towers == 2) q = graph.Op("Mean", {q, TowerQ(graph, inputs, panel, shape, 1)});
    graph.Output(absl::StrCat("q_", NameOf(panel.side)), q,
                 {std::ssize(panel.voters), kBatch, shape.actions});
    sides.push_back({Targets(graph, q, actions, panel.side, 0), panel.voters});
  }

  Value position;
  if (settings.market_style == Style::kIntraday) {
    position = IntradayVote(graph, sides, rule);
  } else {
    const Value held =
        graph.Op("Gather", {observation, graph.Constant<int64_t>({width}, {})}, {{"axis", 1}});
    Choices& choices = sides.front();
    if (actions.sides().front() == Side::kSwing) {  // HOLD asks for whatever is held.
      choices.targets =
          graph.Op("Where", {graph.Op("Greater", {held, graph.Number(0)}),
                             Targets(graph, q, actions, Side::kSwing, 1), choices.targets});
    }
    position = SwingVote(graph, choices, held, actions, rule.threshold);
  }
  graph.Output("position", position, {kBatch});
  return Serialize(message, "the ONNX graph");
}

}  // namespace apex
