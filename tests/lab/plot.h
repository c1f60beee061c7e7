#pragma once

#include <array>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"

namespace holdout {

struct Curve {
  std::string name;
  std::vector<double> values;  // Evenly spaced from one end of the x axis to the other.
};

struct Axis {
  std::string label;
  double low;
  double high;
};

// A line chart of up to four curves, as SVG.
inline std::string Plot(const std::vector<Curve>& curves, const Axis& x, const Axis& y) {
  constexpr std::array<const char*, 4> kColours = {"#b3261e", "#1a7f37", "#1a5fb4", "#8250df"};
  std::string svg = absl::StrFormat(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 560 300' width='560' "
      "font-family='sans-serif' font-size='13'>\n"
      "<rect width='560' height='300' fill='white'/>\n<text x='10' y='18'>%s</text>\n<text x='265' "
      "y='290' text-anchor='middle'>%s</text>\n"
      "<text x='50' y='278'>%g</text>\n<text x='480' y='278' text-anchor='end'>%g</text>\n",
      y.label, x.label, x.low, x.high);
  for (int i = 0; i <= 4; ++i) {
    absl::StrAppendFormat(
        &svg,
        "<path d='M50 %dH480' stroke='#ddd'/><text x='44' y='%d' text-anchor='end'>%.3g</text>\n",
        260 - 55 * i, 264 - 55 * i, y.low + (y.high - y.low) * i / 4);
  }
  for (size_t c = 0; c < curves.size(); ++c) {
    const std::vector<double>& values = curves[c].values;
    const auto height = [&](double value) {
      return 260 - 220 * (value - y.low) / (y.high - y.low);
    };
    absl::StrAppendFormat(&svg, "<polyline fill='none' stroke-width='2' stroke='%s' points='",
                          kColours.at(c));
    for (size_t i = 0; i < values.size(); ++i) {
      absl::StrAppendFormat(&svg, "%d,%.1f ", 50 + 430 * i / (values.size() - 1),
                            height(values[i]));
    }
    absl::StrAppendFormat(&svg, "'/>\n<text x='486' y='%.1f' fill='%s'>%s</text>\n",
                          height(values.back()) + 4, kColours.at(c), curves[c].name);
  }
  return svg + "</svg>\n";
}

}  // namespace holdout
