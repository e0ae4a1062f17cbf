#include "weft/workload/readers/model_config.h"

#include <gmock/gmock.h>

namespace weft::readers {
namespace {

double billions_of(const std::string& text) {
  return static_cast<double>(read_model_config(TextFile("config.json", text)).parameters()) / 1e9;
}

TEST(ModelConfig, GivesThePublishedParametersOfEachFamily) {
  EXPECT_NEAR(
      billions_of(
          R"({"architectures": ["GPT2LMHeadModel"], "n_embd": 1600, "n_head": 25, "n_layer": 48, "n_inner": null, "vocab_size": 50257})"),
      1.557, 0.003);
  EXPECT_NEAR(
      billions_of(
          R"({"model_type": "qwen3_moe", "head_dim": 128, "hidden_size": 2048, "intermediate_size": 6144, "mlp_only_layers": [],
    "moe_intermediate_size": 768, "num_attention_heads": 32, "num_experts": 128, "num_experts_per_tok": 8, "num_hidden_layers": 48,
    "num_key_value_heads": 4, "sliding_window": null, "use_sliding_window": false, "vocab_size": 151936})"),
      30.5, 0.05);
  EXPECT_NEAR(
      billions_of(
          R"({"model_type": "deepseek_v3", "first_k_dense_replace": 3, "hidden_size": 7168, "intermediate_size": 18432,
    "kv_lora_rank": 512, "moe_intermediate_size": 2048, "n_group": 8, "n_routed_experts": 256, "n_shared_experts": 1, "num_attention_heads": 128,
    "num_experts_per_tok": 8, "num_hidden_layers": 61, "q_lora_rank": 1536, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64,
    "rope_scaling": {"factor": 40, "type": "yarn"}, "topk_group": 4, "v_head_dim": 128, "vocab_size": 129280})"),
      671, 0.5);
}

TEST(ModelConfig, NamesTheLineAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"{\n\"model_type\": \"mamba\"}",
       "config.json:2: model_type: Weft does not model the architecture 'mamba'"},
      {R"({"architectures": ["BertForMaskedLM"]})", "the architecture 'BertForMaskedLM'"},
      {R"({"model_type": "llama"})", "num_attention_heads: it is missing"},
      {"{\"model_type\": \"gpt2\",\n\n\"n_embd\": 0}",
       "config.json:3: n_embd: it must be from 1 to"},
      {R"({"model_type": "mistral", "sliding_window": 4096})", "sliding window"},
      {R"({"name": "x"})", "not a model's config.json"},
      {"[]", "a JSON object"}};
  for (const auto& each : cases)
    EXPECT_THAT([&] { billions_of(each.first); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(each.second)));
}

}  // namespace
}  // namespace weft::readers
