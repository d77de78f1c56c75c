#include "tests/run/toy.hpp"

#include <algorithm>
#include <barrier>
#include <future>

#include <evopulse/random.hpp>

#include "host/io/bytes.hpp"

namespace evopulse::test {
namespace {

class ToyBatch final : public Batch {
 public:
  ToyBatch(std::vector<Island> islands, int step) : islands_(std::move(islands)), step_(step) {
    for (const Island& island : islands_) totals_.push_back(step == 0 ? 0 : ByteReader(island.state).get<double>());
  }

  std::vector<std::vector<Generation>> advance(std::span<const std::size_t> islands, int /*steps*/) override {
    ++step_;
    std::vector<std::vector<Generation>> rows;
    for (const std::size_t at : islands) {
      totals_[at] += Random(RandomKey{islands_[at].seed}.split(islands_[at].index), step_).below(10);
      rows.push_back({{{static_cast<double>(step_), totals_[at]}, {{step_ % 2, 1}}}});
    }
    return rows;
  }

  Champion champion(std::size_t island) override {
    return {{totals_[island]}, {{"total", totals_[island]}}, "", std::to_string(totals_[island])};
  }

  void save(std::size_t island, ByteWriter& writer) override { writer.put(totals_[island]); }

  Bytes emigrants(std::size_t island) override {
    ByteWriter writer;
    save(island, writer);
    return writer.take();
  }

  void immigrate(std::size_t island, const Bytes& migrants) override {
    totals_[island] += ByteReader(migrants).get<double>() / 2;
  }

 private:
  std::vector<Island> islands_;
  std::vector<double> totals_;
  int step_;
};

class ToyWorkload final : public Workload {
 public:
  explicit ToyWorkload(std::vector<Toy> points) : points_(std::move(points)) {}

  Study blank_study() const override {
    return {.workload = "toy", .fingerprint = points_.front().data, .best_file = "best.json", .measure = "total"};
  }

  std::string inputs() const override { return "{}"; }

  std::vector<Plan> plans(const Backend& /*backend*/) const override {
    std::vector<Plan> plans;
    plans.reserve(points_.size());
    for (const Toy& toy : points_) {
      plans.push_back({.settings = {{"generations", toy.generations},
                                    {"size", toy.size},
                                    {"islands", toy.islands},
                                    {"stop_at", toy.stop_at ? Value(*toy.stop_at) : Value()},
                                    {"label", toy.label},
                                    {"seed", 1}},
                       .columns = {"generation", "total"},
                       .steps = toy.generations,
                       .evaluations_per_step = toy.size,
                       .migration = {toy.islands, toy.every, 1},
                       .target = toy.stop_at ? std::optional(Target{"total", *toy.stop_at}) : std::nullopt,
                       .shape = std::to_string(toy.size),
                       .memory = {.host = std::uint64_t{1000000} * toy.size}});
    }
    return plans;
  }

  std::unique_ptr<Batch> start(std::vector<Island> islands, int steps_done, const Backend& /*backend*/) const override {
    return std::make_unique<ToyBatch>(std::move(islands), steps_done);
  }

  Generation merge(std::size_t /*point*/, std::span<const Generation> islands) const override {
    return *std::ranges::max_element(islands, {}, &Generation::values);
  }

  std::string report(const Study& /*study*/, const Backend& /*backend*/) const override { return "report"; }

 private:
  std::vector<Toy> points_;
};

struct PostOffice {
  std::barrier<> meeting;
  std::vector<std::vector<Bytes>> sent;
};

class ThreadRank final : public Ranks {
 public:
  ThreadRank(PostOffice& post, int rank) : post_(post), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(post_.sent.size()); }
  int on_this_machine() const override { return size(); }

  std::vector<Bytes> exchange(std::vector<Bytes> outgoing) override {
    post_.sent[rank_] = std::move(outgoing);
    post_.meeting.arrive_and_wait();
    std::vector<Bytes> incoming;
    incoming.reserve(post_.sent.size());
    for (const auto& from : post_.sent) incoming.push_back(from[rank_]);
    post_.meeting.arrive_and_wait();
    return incoming;
  }

 private:
  PostOffice& post_;
  int rank_;
};

}  // namespace

Study run_toys(const std::vector<Toy>& points, const Control& control) {
  Control on_cpu = control;
  on_cpu.backend = {.kind = BackendKind::cpu, .threads = 1};
  return run_study(ToyWorkload(points), on_cpu);
}

Study on_ranks(int ranks, Control control, const std::function<Study(const Control&)>& body) {
  PostOffice post{std::barrier<>(ranks), std::vector<std::vector<Bytes>>(ranks)};
  std::vector<std::future<Study>> studies;
  studies.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    studies.push_back(std::async(std::launch::async, [&, rank, control]() mutable {
      ThreadRank me(post, rank);
      control.ranks = &me;
      return body(control);
    }));
  }
  return studies.front().get();
}

}  // namespace evopulse::test
