// Looks in a file that is about to be handed out for the solution's targets.

#pragma once

#include <string>

#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/competitions.h"
#include "server/table/pieces.h"

namespace holdout {

// Searches every table in the file, or in the archive that it is, for a column that has the targets
// beside their ids, under any name or spelling. It refuses one that has, and a table in a format
// that cannot be searched.
absl::Status RefuseLeakedTargets(const Context& context, const Caller& caller,
                                 const CompetitionRecord& record, const std::string& name,
                                 const Pieces& bytes);

}  // namespace holdout
