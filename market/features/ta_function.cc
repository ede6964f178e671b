#include "market/features/ta_function.h"

#include <ta-lib/ta_libc.h>

#include <cmath>
#include <memory>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/log.h"
#include "common/settings/spelling.h"

namespace apex {
namespace {

// For calls that fail only if TA-Lib is out of memory or is misused.
void MustSucceed(TA_RetCode code) {
  if (code != TA_SUCCESS) LogFatal(absl::StrCat("TA-Lib failed with code ", code));
}

const std::vector<const TA_FuncInfo*>& Functions() {
  static const auto kAll = [] {
    MustSucceed(TA_Initialize());
    std::vector<const TA_FuncInfo*> all;
    const auto append = [](const TA_FuncInfo* info, void* list) {
      static_cast<decltype(all)*>(list)->push_back(info);
    };
    TA_ForEachFunc(append, static_cast<void*>(&all));
    return all;
  }();
  return kAll;
}

// The description of a function's input, parameter or output.
template <typename Info>
const Info& Get(TA_RetCode (*get)(const TA_FuncHandle*, unsigned, const Info**),
                const TA_FuncInfo* function, unsigned index) {
  const Info* info = nullptr;
  MustSucceed(get(function->handle, index, &info));
  return *info;
}

bool IsWhole(const TA_OptInputParameterInfo& parameter) {
  return parameter.type == TA_OptInput_IntegerRange || parameter.type == TA_OptInput_IntegerList;
}

using Holder = std::unique_ptr<TA_ParamHolder, TA_RetCode (*)(TA_ParamHolder*)>;

Holder Hold(const TA_FuncInfo* function, const std::vector<double>& parameters) {
  TA_ParamHolder* holder = nullptr;
  MustSucceed(TA_ParamHolderAlloc(function->handle, &holder));
  for (unsigned i = 0; i < parameters.size(); ++i) {
    if (IsWhole(Get(TA_GetOptInputParameterInfo, function, i))) {
      TA_SetOptInputParamInteger(holder, i, static_cast<int>(parameters[i]));
    } else {
      TA_SetOptInputParamReal(holder, i, parameters[i]);
    }
  }
  return {holder, TA_ParamHolderFree};
}

absl::StatusOr<double> ParseParameter(const TA_OptInputParameterInfo& parameter,
                                      std::string_view text) {
  double value = 0;
  if (!absl::SimpleAtod(text, &value)) value = NAN;
  if (parameter.type == TA_OptInput_IntegerList) {
    const auto& list = *static_cast<const TA_IntegerList*>(parameter.dataSet);
    Strings choices;
    for (const TA_IntegerDataPair& choice : std::span(list.data, list.nbElement)) {
      if (value == choice.value || absl::EqualsIgnoreCase(text, choice.string)) return choice.value;
      choices.emplace_back(choice.string);
    }
    return BadInput("its ", parameter.displayName, " must be one of ", absl::StrJoin(choices, ", "),
                    ", not \"", text, "\"");
  }
  const auto within = [&](const auto* range, const char* kind) -> absl::StatusOr<double> {
    const bool fits = !IsWhole(parameter) || value == std::floor(value);
    if (fits && value >= range->min && value <= range->max) return value;
    return BadInput("its ", parameter.displayName, " must be ", kind, " from ", range->min, " to ",
                    range->max, ", not \"", text, "\"");
  };
  return IsWhole(parameter)
             ? within(static_cast<const TA_IntegerRange*>(parameter.dataSet), "a whole number")
             : within(static_cast<const TA_RealRange*>(parameter.dataSet), "a number");
}

}  // namespace

absl::StatusOr<TaFunction> TaFunction::Parse(std::string_view text) {
  auto [head, parameters] =
      std::pair<std::string_view, std::string_view>(absl::StrSplit(text, absl::MaxSplits('(', 1)));
  if (head.size() < text.size() && !absl::ConsumeSuffix(&parameters, ")")) {
    return BadInput("its bracket is not closed; write it as in MACD(12,26,9)");
  }
  const std::string name = absl::AsciiStrToUpper(absl::StripAsciiWhitespace(head));
  TaFunction function;
  function.info_ = std::ranges::min(
      Functions(), {}, [&](const TA_FuncInfo* info) { return EditDistance(name, info->name); });
  const TA_FuncInfo* info = function.info_;
  if (name != info->name) {
    return BadInput("TA-Lib has no such function; did you mean ", info->name, " (", info->hint,
                    ")?");
  }
  ABSL_RETURN_IF_ERROR(function.ReadInputs());
  ABSL_RETURN_IF_ERROR(function.ReadParameters(parameters));
  for (unsigned i = 0; i < info->nbOutput; ++i) {
    const char* output = Get(TA_GetOutputParameterInfo, info, i).paramName;
    function.outputs_.push_back(absl::AsciiStrToLower(absl::StripPrefix(output, "out")));
  }
  return function;
}

absl::Status TaFunction::ReadInputs() {
  int series = 0;
  for (unsigned i = 0; i < info_->nbInput; ++i) {
    const TA_InputParameterInfo& input = Get(TA_GetInputParameterInfo, info_, i);
    if (input.type != TA_Input_Price) {
      ++series;
      continue;
    }
    needs_.open |= (input.flags & TA_IN_PRICE_OPEN) != 0;
    needs_.range |= (input.flags & (TA_IN_PRICE_HIGH | TA_IN_PRICE_LOW)) != 0;
    needs_.volume |= (input.flags & TA_IN_PRICE_VOLUME) != 0;
  }
  if (series > 1) return BadInput("it needs a second series besides the prices");
  if (std::string_view(info_->group) == "Math Transform") {
    return BadInput("it is plain arithmetic on the close, and no indicator");
  }
  return absl::OkStatus();
}

absl::Status TaFunction::ReadParameters(std::string_view text) {
  std::vector<std::string_view> given;
  if (!absl::StripAsciiWhitespace(text).empty()) given = absl::StrSplit(text, ',');
  Strings names;
  for (unsigned i = 0; i < info_->nbOptInput; ++i) {
    const TA_OptInputParameterInfo& parameter = Get(TA_GetOptInputParameterInfo, info_, i);
    names.emplace_back(parameter.displayName);
    parameters_.push_back(parameter.defaultValue);
    if (i >= given.size()) continue;
    ABSL_ASSIGN_OR_RETURN(parameters_.back(),
                          ParseParameter(parameter, absl::StripAsciiWhitespace(given[i])));
  }
  if (given.size() > names.size()) {
    return BadInput("it takes ",
                    names.empty() ? "no parameters" : "only " + absl::StrJoin(names, ", "));
  }
  name_ = info_->name;
  if (!names.empty()) absl::StrAppend(&name_, "(", absl::StrJoin(parameters_, ","), ")");
  TA_GetLookback(Hold(info_, parameters_).get(), &lookback_);
  return lookback_ < 0 ? BadInput("TA-Lib refuses these parameters") : absl::OkStatus();
}

std::vector<std::vector<double>> TaFunction::Call(const Tape& tape) const {
  std::vector reals(outputs_.size(), std::vector<double>(tape.size(), NAN));
  if (tape.size() <= lookback_) return reals;
  const Holder holder = Hold(info_, parameters_);
  for (unsigned i = 0; i < info_->nbInput; ++i) {
    if (Get(TA_GetInputParameterInfo, info_, i).type == TA_Input_Price) {
      TA_SetInputParamPricePtr(holder.get(), i, tape.open.data(), tape.high.data(), tape.low.data(),
                               tape.close.data(), tape.volume.data(), nullptr);
    } else {
      TA_SetInputParamRealPtr(holder.get(), i, tape.close.data());
    }
  }
  std::vector<std::vector<int>> integers(outputs_.size());
  for (unsigned i = 0; i < outputs_.size(); ++i) {
    if (Get(TA_GetOutputParameterInfo, info_, i).type == TA_Output_Integer) {
      integers[i].resize(tape.size());
      TA_SetOutputParamIntegerPtr(holder.get(), i, integers[i].data());
    } else {
      TA_SetOutputParamRealPtr(holder.get(), i, reals[i].data());
    }
  }
  int first = 0;
  int count = 0;
  if (TA_CallFunc(holder.get(), 0, tape.size() - 1, &first, &count) != TA_SUCCESS) count = 0;
  // TA-Lib writes row `first` at place 0.
  for (size_t i = 0; i < reals.size(); ++i) {
    std::ranges::copy(integers[i], reals[i].begin());
    reals[i].resize(count);
    reals[i].insert(reals[i].begin(), first, NAN);
    reals[i].resize(tape.size(), NAN);
  }
  return reals;
}

}  // namespace apex
