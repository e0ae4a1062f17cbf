#include "weft/workload/readers/model_config.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/text.h"
#include "weft/input/json_tree.h"

namespace weft::readers {
namespace {

using workload::ModelShape;

class ModelConfig {
 public:
  explicit ModelConfig(const TextFile& file) : file_(file), root_(parse_json(file)) {
    if (root_.kind != YamlNode::Kind::Map)
      throw InputError(file.at(1), "expected a model's config.json, which is a JSON object");
  }

  /// Null if it is absent or null.
  const YamlNode* find(std::string_view key) const {
    const auto found = std::ranges::find(root_.children, key, &YamlNode::key);
    return found != root_.children.end() && found->kind != YamlNode::Kind::Null ? &*found : nullptr;
  }

  [[noreturn]] void fail(std::string_view key, std::string_view cause) const {
    throw InputError(file_.at(find(key) != nullptr ? find(key)->line : 1), "{}: {}", key, cause);
  }

  /// Without `otherwise` it is required. It is at least 1, unless `otherwise` is 0.
  std::uint32_t count(std::string_view key, std::uint32_t max,
                      std::optional<std::uint32_t> otherwise = {}) const {
    if (find(key) == nullptr && !otherwise) fail(key, "it is missing");
    if (find(key) == nullptr) return otherwise.value();
    const std::uint32_t min = otherwise == 0U ? 0 : 1;
    try {
      const std::uint64_t value = parse_count(find(key)->text);
      if (value >= min && value <= max) return static_cast<std::uint32_t>(value);
    } catch (const ConfigError& error) {
      fail(key, error.what());
    }
    fail(key, fmt::format("it must be from {} to {}", min, readable_count(max)));
  }

  bool flag(std::string_view key, bool otherwise) const {
    if (find(key) == nullptr) return otherwise;
    const std::string text = lower_case(find(key)->text);
    if (text != "true" && text != "false") fail(key, "expected true or false");
    return text == "true";
  }

 private:
  const TextFile& file_;
  YamlNode root_;
};

constexpr std::uint32_t kMaxLayers = 1024, kMaxHeads = 1024, kMaxExperts = 4096;
constexpr std::uint32_t kMaxHidden = 1U << 17, kMaxWidth = 1U << 19, kMaxVocabulary = 1U << 21;

ModelShape read_gpt(const ModelConfig& config) {
  const std::uint32_t hidden = config.count("n_embd", kMaxHidden),
                      heads = config.count("n_head", kMaxHeads);
  return {.layers = config.count("n_layer", kMaxLayers),
          .hidden = hidden,
          .feed_forward = config.count("n_inner", kMaxWidth, 4 * hidden),
          .heads = heads,
          .kv_heads = heads,
          .vocabulary = config.count("vocab_size", kMaxVocabulary),
          .is_gated = false,
          .ties_embedding = config.flag("tie_word_embeddings", true)};
}

ModelShape read_llama(const ModelConfig& config) {
  if (config.find("sliding_window") != nullptr && config.flag("use_sliding_window", true))
    config.fail("sliding_window", "Weft does not model attention in a sliding window");
  const std::uint32_t heads = config.count("num_attention_heads", kMaxHeads);
  return {.layers = config.count("num_hidden_layers", kMaxLayers),
          .hidden = config.count("hidden_size", kMaxHidden),
          .feed_forward = config.count("intermediate_size", kMaxWidth),
          .heads = heads,
          .kv_heads = config.count("num_key_value_heads", heads, heads),
          .vocabulary = config.count("vocab_size", kMaxVocabulary),
          .head_size = config.count("head_dim", kMaxHidden, 0),
          .ties_embedding = config.flag("tie_word_embeddings", false)};
}

ModelShape read_experts(const ModelConfig& config, std::string_view count, std::string_view width) {
  for (const char* key : {"decoder_sparse_step", "moe_layer_freq"}) {
    if (config.count(key, kMaxLayers, 1) != 1)
      config.fail(key, "Weft does not model dense layers between those with experts");
  }
  if (const YamlNode* const dense = config.find("mlp_only_layers");
      dense != nullptr && !dense->children.empty())
    config.fail("mlp_only_layers", "Weft does not model dense layers between those with experts");
  ModelShape shape = read_llama(config);
  shape.experts = config.count(count, kMaxExperts);
  shape.active_experts = config.count("num_experts_per_tok", shape.experts);
  shape.dense_feed_forward = std::exchange(shape.feed_forward, config.count(width, kMaxWidth));
  return shape;
}

ModelShape read_mixtral(const ModelConfig& config) {
  return read_experts(config, "num_local_experts", "intermediate_size");
}

ModelShape read_qwen_experts(const ModelConfig& config) {
  return read_experts(
      config, config.find("num_local_experts") != nullptr ? "num_local_experts" : "num_experts",
      "moe_intermediate_size");
}

ModelShape read_deepseek(const ModelConfig& config) {
  ModelShape shape = read_experts(config, "n_routed_experts", "moe_intermediate_size");
  shape.dense_layers = config.count("first_k_dense_replace", shape.layers, 0);
  shape.shared_experts = config.count("n_shared_experts", kMaxExperts, 0);
  shape.expert_groups = config.count("n_group", shape.experts, 1);
  shape.active_groups = config.count("topk_group", shape.expert_groups, shape.expert_groups);
  shape.latent = {
      config.count("q_lora_rank", kMaxHidden, 0), config.count("kv_lora_rank", kMaxHidden),
      config.count("qk_rope_head_dim", kMaxHidden), config.count("v_head_dim", kMaxHidden)};
  shape.head_size = config.count("qk_nope_head_dim", kMaxHidden) + shape.latent.rotary;
  return shape;
}

struct Architecture {
  std::string_view type;
  ModelShape (*read)(const ModelConfig&);
};

constexpr Architecture kArchitectures[] = {{"llama", read_llama},
                                           {"mistral", read_llama},
                                           {"qwen2", read_llama},
                                           {"qwen3", read_llama},
                                           {"gpt2", read_gpt},
                                           {"mixtral", read_mixtral},
                                           {"qwen3_moe", read_qwen_experts},
                                           {"deepseek_v2", read_deepseek},
                                           {"deepseek_v3", read_deepseek},
                                           {"kimi_k2", read_deepseek}};

}  // namespace

ModelShape read_model_config(const TextFile& file) {
  const ModelConfig config(file);
  const YamlNode* const type = config.find("model_type");
  const YamlNode* const classes = config.find("architectures");
  const std::string name =
      classes != nullptr && !classes->children.empty() ? classes->children.front().text : "";
  if (type == nullptr && name.empty())
    config.fail("model_type", "it is missing, so this is not a model's config.json");
  // A class is named as its type is, as in Qwen3MoeForCausalLM and GPT2LMHeadModel.
  const std::string stem =
      lower_case(name.substr(0, std::min(name.find("For"), name.find("LMHead"))));
  std::vector<std::string_view> known;
  for (const Architecture& architecture : kArchitectures) {
    std::string joined(architecture.type);
    std::erase(joined, '_');
    if (type != nullptr ? lower_case(type->text) == architecture.type : stem == joined)
      return architecture.read(config);
    known.push_back(architecture.type);
  }
  const std::string named =
      type == nullptr ? quote(name)
                      : quote(type->text) + (name.empty() ? "" : " (" + printable(name) + ")");
  config.fail(type != nullptr ? "model_type" : "architectures",
              fmt::format("Weft does not model the architecture {}; it has {}", named,
                          fmt::join(known, ", ")));
}

}  // namespace weft::readers
