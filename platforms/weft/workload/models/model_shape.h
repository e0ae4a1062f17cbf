#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace weft::workload {

/// A matrix of weights, and how tensor parallelism splits it.
struct Projection {
  enum class Split : std::uint8_t { Columns, Rows, None };

  std::uint64_t in = 0;
  std::uint64_t out = 0;
  Split split = Split::None;
};

/// A decoder-only transformer. Norms, biases and routers are left out, being under 0.1% of it.
struct ModelShape {
  /// Multi-head latent attention (MLA), if `key_value` is not 0.
  struct Latent {
    std::uint32_t query = 0;  ///< 0 if queries are not compressed
    std::uint32_t key_value = 0;
    std::uint32_t rotary = 0;  ///< of a head's size
    std::uint32_t value = 0;   ///< a head's size of value
  };

  std::uint32_t layers = 0;
  std::uint32_t hidden = 0;
  std::uint32_t feed_forward = 0;  ///< of an expert, if there are any
  std::uint32_t heads = 0;
  std::uint32_t kv_heads = 0;
  std::uint32_t vocabulary = 0;
  std::uint32_t experts = 1;
  std::uint32_t active_experts = 1;
  std::uint32_t head_size = 0;  ///< 0 for hidden / heads
  bool is_gated = true;
  bool ties_embedding = false;

  std::uint32_t dense_layers = 0;  ///< the first ones, before those with experts
  std::uint32_t dense_feed_forward = 0;
  std::uint32_t shared_experts = 0;
  std::uint32_t expert_groups = 1;
  std::uint32_t active_groups = 1;  ///< to which the gate confines a token
  Latent latent;

  bool has_experts(std::uint32_t layer) const { return experts > 1 && layer >= dense_layers; }
  std::uint32_t expert_layers() const { return experts > 1 ? layers - dense_layers : 0; }

  std::uint64_t key_size() const { return head_size > 0 ? head_size : hidden / heads; }
  std::uint64_t value_size() const { return latent.key_value > 0 ? latent.value : key_size(); }

  /// The elements that a token leaves in one layer's KV cache, on one of `tensor` ranks. No rank
  /// holds less than a head.
  std::uint64_t cached(std::uint32_t tensor) const;

  /// Operations of the attention core for one query and one key, over all heads.
  double pair_flops() const { return 2.0 * heads * static_cast<double>(key_size() + value_size()); }

  /// In the order of the forward pass. The last is the output projection.
  std::vector<Projection> attention() const;
  Projection up(std::uint64_t width) const {
    return {hidden, is_gated ? 2 * width : width, Projection::Split::Columns};
  }
  Projection down(std::uint64_t width) const { return {width, hidden, Projection::Split::Rows}; }

  /// The width of the feed-forward block that every token of a layer passes; it may be 0.
  std::uint64_t common_width(bool with_experts) const {
    if (with_experts) return std::uint64_t{shared_experts} * feed_forward;
    return experts > 1 && dense_feed_forward > 0 ? dense_feed_forward : feed_forward;
  }

  // Parameters.
  std::uint64_t block(std::uint64_t width) const { return (is_gated ? 3 : 2) * width * hidden; }
  std::uint64_t embedding() const { return std::uint64_t{vocabulary} * hidden; }
  std::uint64_t parameters() const;

  /// Of a layer, but for its routed experts, on one of `tensor` ranks.
  std::uint64_t common(bool with_experts, std::uint32_t tensor = 1) const;

  /// For one token in the forward pass. Causal attention sees half the sequence on average.
  double token_flops(std::uint64_t sequence) const;
};

struct ModelPreset {
  std::string_view name;
  ModelShape shape;
};

/// As their makers publish them.
inline constexpr ModelPreset kModels[] = {
    {"llama-3.1-8b", {32, 4096, 14336, 32, 8, 128256}},
    {"llama-3.1-70b", {80, 8192, 28672, 64, 8, 128256}},
    {"llama-3.1-405b", {126, 16384, 53248, 128, 8, 128256}},
    {"gpt-3-175b", {96, 12288, 49152, 96, 96, 50257, 1, 1, 0, false, true}},
    {"mixtral-8x7b", {32, 4096, 14336, 32, 8, 32000, 8, 2}},
    {"qwen3-30b-a3b", {48, 2048, 768, 32, 4, 151936, 128, 8, 128}},
    {"qwen3-235b-a22b", {94, 4096, 1536, 64, 4, 151936, 128, 8, 128}},
    {"deepseek-v3",
     {61,
      7168,
      2048,
      128,
      128,
      129280,
      256,
      8,
      192,
      true,
      false,
      3,
      18432,
      1,
      8,
      4,
      {1536, 512, 64, 128}}}};

}  // namespace weft::workload
