// Jobs: their times, a training step's timeline, and what serving and a whole training run take.

function stepTimeline(job) {
  const labels = [...new Set(job.timeline.map(span => `stage ${span.stage}`))];
  const kinds = [["forward", "forward"], ["backward", "backward"], ["forward and backward", "passes"], ["optimiser", "optimiser"]];
  const datasets = kinds.map(([label, kind], index) => ({
    ...bars(label, job.timeline.filter(span => span.kind === kind)
      .map(span => ({x: [span.start_ns - job.start_ns, span.end_ns - job.start_ns], y: `stage ${span.stage}`})), index),
    grouped: false,
  })).filter(series => series.data.length > 0);
  const time = axis("Time", "time", job.timeline.map(span => span.end_ns - job.start_ns), {min: 0});
  return chartCard(`The first step of ${job.name}`, {
    x: {...time, words: span => (Array.isArray(span) ? span.map(time.words).join(" to ") : time.words(span))},
    y: categoryAxis("Pipeline", labels), datasets, legend: true, height: Math.max(70 + 20 * labels.length, 120),
    note: "The first rank of each stage. A pass includes its waits for collectives, and a gap is a wait for another stage or for the gradients.",
  });
}

function stepShares(jobs) {
  const axes = ["tensor", "context", "expert", "data", "pipeline"].filter(name => jobs.some(job => job.exposed_by_ns?.[name] > 0));
  const rows = jobs.map(job => ({
    compute: job.compute_ns, other: job.exposed_by_ns ? 0 : job.exposed_ns,
    ...Object.fromEntries(axes.map(name => [name, job.exposed_by_ns?.[name] ?? 0])),
  }));
  const others = jobs.some(job => !job.exposed_by_ns) ? [["exposed communication", "other"]] : [];
  return stackedTimes("A rank's step", "Job", rows, jobs.map(job => job.name),
    [["compute", "compute"], ...axes.map(name => [`exposed: ${name}`, name]), ...others]);
}

function jobsSection({jobs}) {
  const having = field => jobs.items.filter(job => job[field] != null);
  const stepped = having("exposed_ns").slice(0, 16);
  return section("Jobs",
    stepped.length > 0 && wide(stepShares(stepped)),
    having("timeline").filter(job => job.timeline.length > 0).slice(0, 4).map(job => wide(stepTimeline(job))),
    tableCard(null, jobs, [
      ["Job", job => job.name], ["Kind", job => job.kind], ["Ranks", "number", job => job.ranks],
      ["Measure", job => job.measure], ["Count", "number", job => job.count], ["Mean", "time", job => job.mean_ns],
      ["Median", "time", job => job.p50_ns], ["p99", "time", job => job.p99_ns], ["Max", "time", job => job.max_ns],
      ["Tokens a second", "number", job => job.tokens_per_s], ["TFLOP/s a GPU", "number", job => job.tflops_per_gpu],
      ["Memory", "size", job => job.memory_bytes], ["Days to train", "number", job => job.forecast?.days],
      ["Slowdown", "number", job => job.slowdown],
    ]),
    tableCard("Decoding", {items: having("token_mean_ns")}, [
      ["Job", job => job.name], ["Mean time per token", "time", job => job.token_mean_ns], ["Median", "time", job => job.token_p50_ns],
      ["p99", "time", job => job.token_p99_ns], ["Output tokens a second", "number", job => job.output_tokens_per_s],
      ["Mean request", "time", job => job.request_mean_ns], ["Requests in batches", "number", job => job.mean_batched],
    ]));
}
