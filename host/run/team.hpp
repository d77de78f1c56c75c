#pragma once

#include <vector>

#include <evopulse/study.hpp>

namespace evopulse {

// The collective calls of the run loop. Without ranks it is a team of one, so the loop is written once.
class Team {
 public:
  explicit Team(Ranks* ranks) : ranks_(ranks) {}

  int rank() const { return ranks_ == nullptr ? 0 : ranks_->rank(); }
  int size() const { return ranks_ == nullptr ? 1 : ranks_->size(); }
  int on_this_machine() const { return ranks_ == nullptr ? 1 : ranks_->on_this_machine(); }
  bool leads() const { return rank() == 0; }

  std::vector<Bytes> exchange(std::vector<Bytes> outgoing) const {
    return ranks_ == nullptr ? std::move(outgoing) : ranks_->exchange(std::move(outgoing));
  }

  // Everyone's message, by rank.
  std::vector<Bytes> share(Bytes message) const;

  // The leader's message.
  Bytes broadcast(Bytes message) const;

  // `from`'s message on `to`, and nothing on the others.
  Bytes send(Bytes message, int from, int to) const;

  // The greatest of each value over the team.
  std::vector<double> greatest(std::vector<double> values) const;

 private:
  Ranks* ranks_;
};

}  // namespace evopulse
