#pragma once

#include "weft/plan/workload/job_fields.h"
#include "weft/workload/readers/readers.h"

namespace weft::plan {

/// Turns one job's keys into a job of the workload.
class JobBuilder {
 public:
  /// A job that gives no number of ranks takes all free hosts. If it `shares` the fabric with other
  /// jobs, it runs on all hosts, beside them.
  JobBuilder(JobFields& source, workload::Scheduler& scheduler, bool shares);

  /// `reading` is the content of the job's file, if it has one.
  void build(std::optional<readers::Reading> reading);

 private:
  void choose_network();
  std::optional<std::uint32_t> asked_ranks();
  void place(std::optional<std::uint32_t> needed, std::string_view by = {});
  workload::MakeCollective collective_maker();
  void repeat(workload::Trace trace, const workload::MakeCollective& make, double skew = 1);
  void lower_to_deepep(workload::Collective& coll, const workload::ExpertRouting& routing,
                       const std::vector<double>& weights);
  void add_noise();

  void build_collective(const workload::CustomAlgorithm* custom);
  void build_pattern();
  void build_trace(workload::Trace trace);
  void build_background(workload::SizeDistribution sizes);
  void build_checkpoint();

  workload::ModelShape find_model();
  void read_model();
  std::uint32_t read_tensor_parallel();
  std::uint32_t read_operand();
  workload::Kernels read_kernels(bool is_flat);
  workload::Dispatcher read_dispatcher(std::uint64_t tokens);
  double read_skew(std::uint32_t ranks);
  void warn_of_memory(const std::string& parts);
  void build_experts();

  void split_ranks();
  void split_experts();
  void read_expert_traffic();
  void read_batch();
  void read_recipe();
  void check_training_memory();
  void read_campaign();
  void build_training();

  void split_workers();
  void build_serving();

  JobFields& fields_;
  scenario::JobSettings& settings_;
  Scenario& scenario_;
  workload::Scheduler& scheduler_;
  bool shares_;
  std::uint32_t index_;
  workload::Job job_;
  std::string model_summary_;
  std::map<std::pair<workload::ExpertRouting, bool>, std::shared_ptr<const workload::Method>>
      exchanges_;
};

/// The place of each of a collective's keys.
using Places = std::function<Location(std::string_view field)>;

/// The collective that `settings` give for these hosts, with its size rounded down as nccl-tests
/// does: to whole elements, and to `parts` equal parts or as many as its kind needs.
workload::Collective checked_collective(Resolver& resolver,
                                        const scenario::CollectiveSettings& settings,
                                        std::vector<std::uint32_t> hosts, const Places& place,
                                        std::uint32_t parts = 0);

/// Returns its index.
std::uint32_t add_collective(Resolver& resolver, workload::Collective coll, const Location& place);

/// Uses and requires the fields that this kind of collective has.
void use_collective_fields(JobFields& fields);

void read_single_collective(JobFields& fields);
void read_collective_list(Resolver& resolver);

/// A permutation or an incast among so many ranks.
std::vector<workload::Flow> pattern_flows(JobFields& fields, std::uint32_t ranks, Seed seed);

/// Reads the job's file, if its kind has one.
std::optional<readers::Reading> read_job_file(JobFields& fields);

/// The workload as one job, or as workload.jobs.
void resolve_job(JobFields& fields, std::optional<readers::Reading> reading);
void resolve_job_list(Resolver& resolver);

}  // namespace weft::plan
