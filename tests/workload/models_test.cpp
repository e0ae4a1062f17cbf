#include <gmock/gmock.h>

#include <set>

#include "weft/workload/training/partition.h"
#include "weft/workload/training/schedule.h"

namespace weft::workload {
namespace {

TEST(Models, HaveThePublishedNumberOfParameters) {
  const double billions[] = {8.03, 70.55, 405.85, 174.6, 46.7, 30.5, 235.1, 671};
  for (std::size_t index = 0; index < std::size(kModels); ++index)
    EXPECT_NEAR(static_cast<double>(kModels[index].shape.parameters()) / 1e9 / billions[index], 1,
                0.002)
        << kModels[index].name;
}

TEST(Models, HaveThePublishedCacheForAToken) {
  const auto kibibytes = [](const ModelShape& model) {
    return static_cast<double>(2 * model.cached(1) * model.layers) / 1024;
  };
  EXPECT_EQ(kibibytes(find_row(kModels, "llama-3.1-70b")->shape), 320);
  EXPECT_NEAR(kibibytes(find_row(kModels, "deepseek-v3")->shape), 69, 0.5);
}

// AIConfigurator's table for an H100, in percent of 989 TFLOP/s, at 128, 512, 2,048 and 8,192 rows.
TEST(Kernels, AGemmFollowsItsShape) {
  const Kernels h100{
      {.memory_rate = 26'800_Gbps, .sms = 132, .gemm_tflops = 795, .kernel_gap = 3_us}};
  const std::tuple<double, double, std::array<double, 4>> table[] = {
      {1024, 1024, {6, 22, 50, 66}},
      {8192, 1024, {23, 57, 68, 72}},
      {4096, 4096, {27, 69, 79, 81}},
      {8192, 8192, {33, 77, 80, 79}}};
  double error = 0;
  for (const auto& [columns, depth, percents] : table) {
    double rows = 128;
    for (const double percent : percents) {
      error += std::abs(2 * rows * columns * depth / h100.gemm({rows, columns, depth}).time /
                            989e10 / percent -
                        1) /
               16;
      rows *= 4;
    }
  }
  EXPECT_LT(error, 0.15);
}

Training random_training(RandomStream& random) {
  const auto up_to = [&](std::uint32_t most) {
    return static_cast<std::uint32_t>(1 + random.below(most));
  };
  Training training{.model = kModels[0].shape,
                    .split = {up_to(2), up_to(2), up_to(3), up_to(3), up_to(6)}};
  Parallelism& split = training.split;
  split.virtual_stages = split.pipeline > 1 ? up_to(4) : 1;
  split.expert_tensor = split.tensor;
  training.micro_batches = up_to(4) * (split.virtual_stages > 1 ? split.pipeline : 1);
  training.model.layers = 24 + up_to(40);
  return training;
}

TEST(Schedule, EveryPassRunsOnceAndNoStageWaitsForEver) {
  RandomStream random(Seed{5});
  for (int round = 0; round < 200; ++round) {
    const Training training = random_training(random);
    const std::uint32_t stages = training.split.pipeline,
                        parts = stages * training.split.virtual_stages;
    std::set<std::pair<std::uint32_t, std::uint32_t>>
        done;  // a micro-batch, and how far it has come there and back
    std::vector<std::uint32_t> turns(stages);
    for (std::uint32_t idle = 0, stage = 0; idle <= stages; stage = (stage + 1) % stages, ++idle) {
      for (const Schedule schedule(training, stage); turns[stage] < schedule.size();
           ++turns[stage], idle = 0) {
        const Schedule::Pass pass = schedule[turns[stage]];
        const std::uint32_t part = pass.chunk * stages + stage,
                            place = pass.is_forward ? part : 2 * parts - 1 - part;
        if (place > 0 && !done.contains({pass.micro_batch, place - 1})) break;
        done.emplace(pass.micro_batch, place);
      }
    }
    EXPECT_EQ(done.size(), 2 * parts * training.micro_batches);
  }
}

TEST(Partition, EveryLayerIsOnOneStageAndEveryRankInOneGroup) {
  RandomStream random(Seed{6});
  for (int round = 0; round < 200; ++round) {
    const Training training = random_training(random);
    const Parallelism& split = training.split;
    std::size_t units = 0;
    for (std::uint32_t part = 0; part < split.pipeline * split.virtual_stages; ++part)
      units += units_of(training, part % split.pipeline, part / split.pipeline).size();
    EXPECT_EQ(units, training.model.layers + 2);
    EXPECT_EQ(size_of(Group::Shards, split) * size_of(Group::Replicas, split),
              split.context * split.fsdp * split.data);
    for (const Group group :
         {Group::Tensor, Group::Context, Group::Shards, Group::Replicas, Group::Pipeline})
      EXPECT_THAT(family_of(group, split), testing::Each(testing::SizeIs(size_of(group, split))));
  }
}

}  // namespace
}  // namespace weft::workload
