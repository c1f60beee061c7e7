#include "server/natural/regression.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "server/base/status.h"
#include "server/natural/system.h"
#include "server/query/compile.h"
#include "server/question/validate.h"

namespace holdout {
namespace {

// The shortest text that reads back as the same number.
std::string Literal(double number) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.begin(), text.end(), number).ptr};
}

double HalfWidthOf(Range range) { return (range.high - range.low) / 2; }

std::string Scaled(const v1::Expression& expression) {
  const Range range = RangeOf(expression);
  return absl::StrFormat("clamp(((%s) - %s) * %s, -1, 1)", expression.text(),
                         Literal(std::midpoint(range.low, range.high)),
                         Literal(1 / HalfWidthOf(range)));
}

std::string Feature(const v1::Expression& expression) {
  return absl::StrCat("coalesce(", Scaled(expression), ", 0)");
}

std::string Margin(const v1::Regression& regression, std::span<const double> state) {
  const auto weight = [&](int j) {
    return state.empty() ? absl::StrCat("h[", j, "]") : Literal(state[j]);
  };
  std::string margin = weight(0);
  for (int j = 0; j < regression.features_size(); ++j) {
    absl::StrAppend(&margin, " + ", weight(j + 1), " * ", Feature(regression.features(j)));
  }
  return margin;
}

absl::Status CheckRegression(const v1::Regression& regression, const Scope& scope) {
  const bool logistic = regression.loss() == v1::LOSS_LOGISTIC;
  if (!logistic && regression.loss() != v1::LOSS_SQUARED)
    return Invalid("A regression needs a `loss`: squared or logistic.");
  if (regression.features().empty() || regression.features_size() >= kMaxStateSize) {
    return Invalid("A regression has 1 to %d features, not %d.", kMaxStateSize - 1,
                   regression.features_size());
  }
  if (!regression.has_target()) return Invalid("A regression needs a `target`.");
  for (int j = 0; j <= regression.features_size(); ++j) {
    const absl::Status status =
        CompileBounded(j == 0 ? regression.target() : regression.features(j - 1), scope).status();
    if (!status.ok())
      return Invalid("%s, %s", j == 0 ? "The target" : absl::StrCat("Feature ", j),
                     status.message());
  }
  if (regression.has_ridge() && !(regression.ridge() >= 1e-9 && regression.ridge() <= 1e9)) {
    return Invalid(
        "The ridge must be from 1e-9 to 1e9, not %g. Without one, the fit never forgets.",
        regression.ridge());
  }
  const Range range = RangeOf(regression.target());
  if (logistic && (regression.has_max_residual() || range.low != 0 || range.high != 1)) {
    return Invalid("A logistic regression takes a target in 0:1, and no `max_residual`.");
  }
  if (regression.has_max_residual() &&
      !(regression.max_residual() > 0 && std::isfinite(regression.max_residual()))) {
    return Invalid("`max_residual` must be a finite number above 0, not %g.",
                   regression.max_residual());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::LinearSystem> ToSystem(const v1::Regression& regression, const Scope& scope) {
  RETURN_IF_ERROR(CheckRegression(regression, scope));
  const bool logistic = regression.loss() == v1::LOSS_LOGISTIC;
  const double ridge = regression.has_ridge() ? regression.ridge() : 0.01;
  const v1::Expression& target = regression.target();
  double reach = logistic ? 1 : 2;  // Of a residual, and so of each entry of a gradient.
  if (regression.has_max_residual())
    reach = regression.max_residual() / HalfWidthOf(RangeOf(target));
  const std::string residual =
      logistic
          ? absl::StrFormat("sigmoid(%s) - clamp(%s, 0, 1)", Margin(regression, {}), target.text())
          : absl::StrFormat("clamp(%s - %s, -%s, %s)", Margin(regression, {}), Scaled(target),
                            Literal(reach), Literal(reach));

  if (2 * residual.size() > kMaxExpressionBytes) {
    return Invalid("The features and the target are too long together: at most %d bytes.",
                   kMaxExpressionBytes / 2);
  }
  v1::LinearSystem system;
  system.set_kind(v1::MODEL_KIND_CONSERVATIVE_B);
  for (int j = 0; j <= regression.features_size(); ++j) {
    v1::Expression& gradient = *system.add_queries();
    gradient.set_text(absl::StrCat("coalesce(", residual, ", 0)",
                                   j == 0 ? "" : " * " + Feature(regression.features(j - 1))));
    gradient.mutable_range()->set_low(-reach);
    gradient.mutable_range()->set_high(reach);
  }
  // A row's squared norm is at most the state's size, so the objective's curvature lies between the
  // ridge and that much more. This step contracts fastest over that span.
  const double curvature = system.queries_size() * (logistic ? 0.25 : 1);
  const double step = 2 / (curvature + 2 * ridge);
  system.mutable_a()->add_rows()->add_values(1 - step * ridge);
  system.mutable_b()->add_rows()->add_values(-step);
  system.set_rate(curvature / (curvature + 2 * ridge));
  // The best state's penalty is at most the loss at zero.
  system.set_radius(std::sqrt(2 * (logistic ? std::numbers::ln2 : 0.5) / ridge));
  return system;
}

// What is past a limit is left out, since the run is refused for that before it grows.
int64_t MemoryOfARegression(const v1::HostedAnalyst& analyst) {
  const int features = std::min(analyst.regression().features_size(), kMaxStateSize);
  const size_t text = std::min(analyst.regression().ByteSizeLong() + size_t{60} * features,
                               kMaxExpressionBytes / 2);
  return 100 * static_cast<int64_t>(text) *
         (features + 1 + std::min(analyst.scores_size(), kMaxStateSize));
}

void UsePublishedRanges(const v1::Dataset& dataset, v1::Regression& regression) {
  const auto fill = [&](v1::Expression& expression) {
    for (const v1::Column& column : dataset.columns()) {
      const bool named =
          expression.text() == column.name() || expression.text() == "`" + column.name() + "`";
      if (named && column.has_range() && !expression.has_range())
        *expression.mutable_range() = column.range();
    }
  };
  if (regression.loss() == v1::LOSS_SQUARED && regression.has_target())
    fill(*regression.mutable_target());
  for (v1::Expression& feature : *regression.mutable_features()) fill(feature);
}

std::vector<double> Coefficients(const v1::Regression& regression, std::span<const double> state) {
  const Range target =
      regression.loss() == v1::LOSS_LOGISTIC ? Range{-1, 1} : RangeOf(regression.target());
  std::vector<double> coefficients = {std::midpoint(target.low, target.high) +
                                      HalfWidthOf(target) * state[0]};
  for (int j = 0; j < regression.features_size(); ++j) {
    const Range range = RangeOf(regression.features(j));
    coefficients.push_back(HalfWidthOf(target) * state[j + 1] / HalfWidthOf(range));
    coefficients[0] -= coefficients.back() * std::midpoint(range.low, range.high);
  }
  return coefficients;
}

std::string FitText(const v1::Regression& regression, std::span<const double> state) {
  if (regression.loss() == v1::LOSS_LOGISTIC)
    return absl::StrCat("sigmoid(", Margin(regression, state), ")");
  const Range range = RangeOf(regression.target());
  return absl::StrFormat("%s + %s * (%s)", Literal(std::midpoint(range.low, range.high)),
                         Literal(HalfWidthOf(range)), Margin(regression, state));
}

}  // namespace holdout
