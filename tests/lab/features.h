#pragma once

#include <string>

namespace holdout {

// The experiment of Dwork et al. (2015), through a real server. The labels are random, so every
// classifier's true accuracy is 1/2, but one built on the features where the training set and the
// holdout agree seems better on the holdout. Prints a table and writes a plot.
void ChooseFeatures(const std::string& plot_path);

}  // namespace holdout
