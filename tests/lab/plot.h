#pragma once

#include <array>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"

namespace holdout {

struct Curve {
  std::string name;
  std::vector<double> values;  // Evenly spaced from one end of the x axis to the other.
  bool dashed = false;         // It then takes the colour of the curve before it.
};

struct Axis {
  std::string label;
  double low;
  double high;
};

// A line chart in up to six colours, as SVG.
inline std::string Plot(const std::vector<Curve>& curves, const Axis& x, const Axis& y) {
  constexpr std::array kColours = {"#b3261e", "#1a7f37", "#1a5fb4", "#8250df", "#9a6700", "#444"};
  std::string svg = absl::StrFormat(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 680 300' width='680' "
      "font-family='sans-serif' font-size='13'>\n<rect width='680' height='300' fill='white'/>\n"
      "<text x='10' y='18'>%s</text>\n<text x='265' y='290' text-anchor='middle'>%s</text>\n"
      "<text x='50' y='278'>%g</text>\n<text x='480' y='278' text-anchor='end'>%g</text>\n",
      y.label, x.label, x.low, x.high);
  for (int i = 0; i <= 4; ++i) {
    absl::StrAppendFormat(
        &svg,
        "<path d='M50 %dH480' stroke='#ddd'/><text x='44' y='%d' text-anchor='end'>%.3g</text>\n",
        260 - 55 * i, 264 - 55 * i, y.low + (y.high - y.low) * i / 4);
  }
  size_t colours = 0;
  for (size_t c = 0; c < curves.size(); ++c) {
    const Curve& curve = curves[c];
    colours += curve.dashed ? 0 : 1;
    const size_t key = 44 + 20 * c;
    absl::StrAppendFormat(&svg,
                          "<text x='524' y='%d'>%s</text><path fill='none' stroke-width='2' "
                          "stroke='%s' stroke-dasharray='%s' d='M494 %dh24",
                          key + 4, curve.name, kColours.at(colours - 1), curve.dashed ? "4" : "0",
                          key);
    for (size_t i = 0; i < curve.values.size(); ++i) {
      absl::StrAppendFormat(&svg, "%s%d %.1f", i == 0 ? "M" : "L",
                            50 + 430 * i / (curve.values.size() - 1),
                            260 - 220 * (curve.values[i] - y.low) / (y.high - y.low));
    }
    svg += "'/>\n";
  }
  return svg + "</svg>\n";
}

}  // namespace holdout
