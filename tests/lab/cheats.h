#pragma once

namespace holdout {

// The negative results of Zrnic and Hardt: analysts that look forgetful and keep everything. Prints
// how they fare when declared, and how their nearest linear systems fare when hosted.
void RunCheats();

}  // namespace holdout
