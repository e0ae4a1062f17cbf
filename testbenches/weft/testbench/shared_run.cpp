#include <fmt/format.h>

#include <algorithm>

#include "weft/testbench/random_beats.h"
#include "weft/testbench/random_run.h"
#include "weft/testbench/shared_traffic.h"

namespace weft::testbench {
namespace {

/// Drives a shared engine, and counts what each tree has met.
class SharedRun {
 public:
  SharedRun(SharedBench& bench, Seed seed)
      : bench_(bench), shape_(bench.shape()), random_(seed / "resets"), traffic_(seed, shape_) {
    for (std::uint32_t tree = 0; tree < shape_.trees; ++tree) {
      bins_.add(bin(tree, "starved while another gives results"), shape_.children > 1);
      bins_.add(bin(tree, "paused while another gives results"), shape_.ports.pause);
      bins_.add(bin(tree, "flushed with operands inside"), shape_.ports.pause && shape_.ports.apb);
      bins_.add(bin(tree, "gives the result after another's"));
    }
  }

  CoverGroup run(const RandomRunOptions& options) {
    const auto is_hit = [](const auto& bin) { return bin.second > 0; };
    while (bench_.cycle() < options.min_cycles) {
      if (random_.chance(0.001)) {
        bench_.reset(random_beats(random_, shape_));
        traffic_ = SharedTraffic(Seed{random_.next()}, shape_);
      }
      step();
    }
    while (bench_.cycle() < options.max_cycles && !std::ranges::all_of(bins_.bins(), is_hit))
      step();
    traffic_.finish();
    while (!traffic_.settled()) step();
    for (std::uint32_t tree = 0; tree < shape_.trees; ++tree)
      bench_.scoreboard(tree).expect_no_leftovers();
    return bins_;
  }

 private:
  static std::string bin(std::uint32_t tree, std::string_view event) {
    return fmt::format("tree {} {}", tree, event);
  }

  void step() {
    std::uint32_t occupied = 0;
    for (std::uint32_t tree = 0; tree < shape_.trees; ++tree)
      occupied |= bench_.scoreboard(tree).empty() ? 0 : 1U << tree;
    const SharedOutputs outputs = bench_.step(traffic_.inputs());
    traffic_.advance(outputs);

    for (std::uint32_t tree = 0; tree < shape_.trees; ++tree) {
      if ((occupied >> tree & 1) == 0) continue;
      if (outputs.flushed >> tree & 1) bins_.sample(bin(tree, "flushed with operands inside"));
      if (!outputs.result || !traffic_.is_stalled(tree)) continue;
      bins_.sample(bin(tree, bench_.scoreboard(tree).result_owed()
                                 ? "paused while another gives results"
                                 : "starved while another gives results"));
    }
    if (outputs.result && last_tree_ && *last_tree_ != outputs.tree)
      bins_.sample(bin(outputs.tree, "gives the result after another's"));
    if (outputs.result) last_tree_ = outputs.tree;
  }

  SharedBench& bench_;
  const Shape& shape_;
  RandomStream random_;
  SharedTraffic traffic_;
  CoverGroup bins_{"sharing"};
  std::optional<std::uint32_t> last_tree_;
};

}  // namespace

CoverGroup run_random(SharedBench& bench, const RandomRunOptions& options) {
  return SharedRun(bench, Seed{options.seed} / "shared" / bench.shape().children).run(options);
}

}  // namespace weft::testbench
