#include <algorithm>

#include "weft/workload/readers/simai/simai_file.h"

namespace weft::readers {
namespace {

// The limit on rows that run once a step and have names that AICB does not use.
constexpr std::size_t kMaxUnnamed = 8;

bool opens_step(std::string_view name) {
  return name.starts_with("grad") || name.starts_with("moe_grad") || name == "embedding_grads" ||
         name == "layernorm" || name == "norm";
}

bool closes_step(std::string_view name) {
  return name.starts_with("cross_entropy") || name.starts_with("optimizer");
}

bool are_alike(const SimaiFile::Row& a, const SimaiFile::Row& b) {
  return a.name == b.name || (a.forward == b.forward && a.input_gradient == b.input_gradient);
}

}  // namespace

Microbatches::Microbatches(const SimaiFile& file)
    : rows_(file.rows), count_(file.microbatches), body_{0, file.rows.size()} {
  while (body_.size() > 1 && opens_step(rows_[body_.begin].name)) ++body_.begin;
  while (body_.size() > 1 && closes_step(rows_[body_.end - 1].name)) --body_.end;
  for (std::size_t spare = 0; spare <= std::min(kMaxUnnamed, body_.size() / 2); ++spare) {
    for (std::size_t below = 0; below <= spare; ++below) {
      const RowRange range{body_.begin + spare - below, body_.end - below};
      if (!repeats(range)) continue;
      body_ = range;
      return;
    }
  }
  body_.shares = count_;
}

bool Microbatches::repeats(RowRange range) const {
  if (range.size() % count_ != 0) return false;
  const std::size_t length = range.size() / count_;
  for (std::size_t index = range.begin + length; index < range.end; ++index) {
    if (!are_alike(rows_[index], rows_[index - length])) return false;
  }
  return true;
}

RowRange Microbatches::chunk(std::uint32_t microbatch, std::uint64_t index,
                             std::uint64_t chunks) const {
  RowRange all = body_;
  if (are_written_out()) {
    const std::size_t length = body_.size() / count_;
    all = {body_.begin + microbatch * length, body_.begin + (microbatch + 1) * length};
  }
  // The embedding and the output layer go with the chunks at the ends, so that cuts fall between
  // layers.
  const auto is_layer = [&](std::size_t row) {
    return !rows_[row].name.starts_with("embedding") && !rows_[row].name.starts_with("final");
  };
  RowRange layers = all;
  if (!is_layer(layers.begin)) ++layers.begin;
  for (int ends = 0; ends < 2 && layers.size() > 0 && !is_layer(layers.end - 1); ++ends)
    --layers.end;
  if (layers.size() < chunks) return {all.begin, all.end, all.shares * chunks};
  const auto cut = [&](std::uint64_t at) { return layers.begin + layers.size() * at / chunks; };
  return {index == 0 ? all.begin : cut(index), index + 1 == chunks ? all.end : cut(index + 1),
          all.shares};
}

std::vector<PipelinePass> schedule_of(const SimaiFile& file, std::uint32_t stage) {
  // A round of microbatches goes through a chunk before any goes on to the next. A short last round
  // could deadlock, so the first takes what is left over.
  const std::uint32_t first_round =
      std::min(file.microbatches, file.stages + file.microbatches % file.stages);
  std::vector<PipelinePass> forward;
  for (std::uint32_t begin = 0, end = first_round; begin < file.microbatches;
       begin = end, end += file.stages) {
    for (std::uint32_t chunk = 0; chunk < file.chunks; ++chunk) {
      for (std::uint32_t batch = begin; batch < end; ++batch)
        forward.push_back({true, batch, chunk});
    }
  }
  if (file.is_forward_only()) return forward;

  const std::size_t later_stages = file.stages - 1 - stage;
  const std::size_t warmup =
      std::min(forward.size(), file.chunks == 1
                                   ? later_stages
                                   : 2 * later_stages + std::size_t{file.chunks - 1} * first_round);
  std::vector<PipelinePass> passes;
  for (std::size_t index = 0; index < forward.size() + warmup; ++index) {
    if (index < forward.size()) passes.push_back(forward[index]);
    if (index < warmup) continue;
    const PipelinePass& twin = forward[index - warmup];
    passes.push_back({false, twin.microbatch, file.chunks - 1 - twin.chunk});
  }
  return passes;
}

}  // namespace weft::readers
