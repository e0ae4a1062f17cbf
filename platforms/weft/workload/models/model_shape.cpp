#include "weft/workload/models/model_shape.h"

#include <algorithm>

namespace weft::workload {

std::uint64_t ModelShape::cached(std::uint32_t tensor) const {
  if (latent.key_value > 0) return latent.key_value + latent.rotary;
  return 2 * key_size() * kv_heads / std::min(tensor, kv_heads);
}

std::vector<Projection> ModelShape::attention() const {
  using enum Projection::Split;
  const Projection output{heads * value_size(), hidden, Rows};
  if (latent.key_value == 0)
    return {{hidden, (heads + 2 * kv_heads) * key_size(), Columns}, output};
  return {{hidden, latent.query + latent.key_value + latent.rotary, None},
          {latent.query > 0 ? latent.query : hidden, heads * key_size(), Columns},
          {latent.key_value, heads * (key_size() - latent.rotary + value_size()), Columns},
          output};
}

std::uint64_t ModelShape::common(bool with_experts, std::uint32_t tensor) const {
  std::uint64_t sum = block(common_width(with_experts)) / tensor;
  for (const Projection& matrix : attention())
    sum += matrix.in * matrix.out / (matrix.split == Projection::Split::None ? 1 : tensor);
  return sum;
}

std::uint64_t ModelShape::parameters() const {
  return (layers - expert_layers()) * common(false) +
         expert_layers() * (common(true) + experts * block(feed_forward)) +
         (ties_embedding ? 1 : 2) * embedding();
}

double ModelShape::token_flops(std::uint64_t sequence) const {
  const std::uint64_t used =
      (layers - expert_layers()) * common(false) +
      expert_layers() * (common(true) + active_experts * block(feed_forward)) + embedding();
  return 2 * static_cast<double>(used) + layers * pair_flops() * static_cast<double>(sequence) / 2;
}

}  // namespace weft::workload
