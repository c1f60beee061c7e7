#pragma once

#include <functional>
#include <memory>

#include "absl/strings/str_cat.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/table/pieces.h"

namespace holdout {

// A request that has been let in.
struct AdmittedCall {
  void SetTicket(std::shared_ptr<Gate::Ticket> given) {
    ticket = std::move(given);
    caller.hold = [weak = std::weak_ptr(ticket)](int64_t bytes) {
      const auto alive = weak.lock();
      return alive != nullptr ? alive->HoldForWork(bytes) : absl::OkStatus();
    };
  }

  Caller caller;
  std::shared_ptr<Gate::Ticket> ticket = {};
  // If it is set, it ends the call when its file comes too slowly.
  std::function<Pieces(Pieces)> pace = {};
};

// Checks the "Bearer TOKEN", and then that token's limits.
inline absl::StatusOr<AdmittedCall> AdmitCall(const Context& context,
                                              absl::string_view authorization, Allow allow) {
  AdmittedCall admitted;
  ASSIGN_OR_RETURN(admitted.caller, Authorize(context.store, authorization, allow));
  if (admitted.caller.is_owner) {
    admitted.SetTicket(context.gate.EnterAsTheOwner(context.now()));
  } else {
    ASSIGN_OR_RETURN(auto ticket,
                     context.gate.Enter(absl::StrCat(admitted.caller.analyst_id), context.now()));
    admitted.SetTicket(std::move(ticket));
  }
  return admitted;
}

}  // namespace holdout
