#include "server/access/session_lines.h"

namespace holdout {

SessionLines::Place::Place(SessionLines& all, int64_t analyst_id, const std::string& session_id,
                           std::string request_id, int64_t price)
    : all_(all), key_(analyst_id, session_id), request_id_(std::move(request_id)), price_(price) {
  const absl::MutexLock lock(&all_.mutex_);
  line_ = &all_.lines_[key_];
  for (const Place* ahead : *line_) {
    price_ahead_ += ahead->price_;
    twin_ahead_ = twin_ahead_ || (!request_id_.empty() && ahead->request_id_ == request_id_);
  }
  was_first_ = line_->empty();
  line_->push_back(this);
}

SessionLines::Place::~Place() {
  const absl::MutexLock lock(&all_.mutex_);
  line_->remove(this);
  if (line_->empty()) all_.lines_.erase(key_);
}

void SessionLines::Place::WaitForThoseAhead() const {
  const absl::MutexLock lock(&all_.mutex_, absl::Condition(this, &Place::IsFirst));
}

}  // namespace holdout
