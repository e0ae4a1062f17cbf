// The page of one run.

const RESOURCES = {link: "a link", pipeline: "a pipeline", window: "a window", congestion: "congestion control", pcie: "PCIe", crossbar: "a crossbar",
  gpu: "the library's kernel", proxy: "the library's proxy thread"};
const resourceInWords = resource => RESOURCES[resource] ?? resource.replaceAll("-", " ");

function syntheticTiles(traffic) {
  const time = field => show("time", traffic[field]);
  return [
    ["Accepted load", show("share", traffic.accepted),
      `${show("rate", traffic.goodput_Gbps)} of payload for each port, from ${time("from_ns")} to ${time("until_ns")}`],
    traffic.latency_ns != null && ["Mean latency", time("latency_ns"), traffic.saturated && traffic.drops === 0 ?
      "it grows for as long as the run lasts" : `± ${time("latency_ci95_ns")}; median ${time("latency_p50_ns")}, p99 ${time("latency_p99_ns")}`],
    traffic.latency_ns != null && ["Mean wait", time("wait_ns"), `beyond ${time("unloaded_latency_ns")} unloaded`],
  ];
}

function runFinding(data) {
  const {why, totals, synthetic} = data;
  const isComplete = data.status === "complete";
  const [limit] = why.limits;
  const time = show("time", data.finish_ns);
  const headline = !isComplete ? `The run ${data.status === "stalled" ? "stalled before its work was done" : "failed"}` :
    synthetic?.saturated === false ? `The fabric keeps up with a load of ${show("share", synthetic.offered)}` :
    (synthetic ? `Saturated: it accepts a load of ${show("share", synthetic.accepted)} where ${show("share", synthetic.offered)} is offered` :
      `Complete in ${time}${why.achieved == null ? "" : `, at ${show("share", why.achieved)} of the ideal speed`}`) +
    (limit ? `, limited by ${resourceInWords(limit.resource)}` : "");
  const only = data.collectives.items.length === 1 ? data.collectives.items[0] : null;
  const troubles = [["drops", "dropped"], ["retransmits", "resent"]].filter(([field]) => totals[field] > 0)
    .map(([field, word]) => `${digits(totals[field])} ${word}`).concat(data.mentions.items);
  const limits = why.limits.length > 0 && card("What it waited for, as a share of the run's time",
    el("ol.limits", {}, why.limits.slice(0, 4).map((item, index) => limitRow(item.resource, item, index === 0))));
  const incidents = data.incidents.items.map(incident => incident.description)
    .filter(text => !data.problems.items.includes(text));
  return finding(data.status, headline,
    el("p.lead", {}, `${capital(data.workload)} · ${data.fabric}${data.is_loose ? " · loosely timed" : ""}`),
    alerts("bad", "Problem", data.problems),
    alerts("bad", "Incident", {...data.incidents, items: incidents}),
    alerts("warn", "Fallback", data.fallbacks), alerts("warn", "Warning", data.warnings),
    el("div.cards", {}, tiles(
      ...(synthetic ? syntheticTiles(synthetic) : [
        isComplete ? ["Time", time, why.achieved > 0 && `${digits(1 / why.achieved, 3)} times the ideal${data.programs?.items.length ? " while sending" : ""}`] :
          ["Last operation finished", data.finish_ns > 0 ? `at ${time}` : "none"],
        why.ideal_ns > 0 && ["Ideal", show("time", why.ideal_ns), why.ideal_basis],
        only?.busbw_GBps > 0 ? ["Bus bandwidth", show("bandwidth", only.busbw_GBps), `${only.kind}, ${pickOf(only)}`] :
          ["Delivered", show("size", totals.delivered_bytes), isComplete && data.finish_ns > 0 &&
            `a mean of ${show("fabricRate", 8 * totals.delivered_bytes / data.finish_ns)}`]]),
      ["Data packets", digits(totals.data_packets), data.is_loose ? "moved as bursts, so drops and pauses are not counted" :
        troubles.join(", ") || "none dropped, marked or paused"],
    ), limits),
    alerts("note", "Note", data.notes));
}

function latencySection({latency, completion, goodput, synthetic}) {
  const hops = latency.items;
  const stages = ["pipeline", "queue", "serialisation", "wire"];
  const total = hops.reduce((sum, hop) => sum + hop.crossings * stages.reduce((all, stage) => all + hop[`${stage}_ns`], 0), 0);
  const labels = hops.map(hop => hop.hop + (Math.abs(hop.crossings - 1) < 0.005 ? "" : ` × ${digits(hop.crossings, 2)}`));
  const distribution = (title, label, kind, curve, note) => curve && curve.count > 1 &&
    distributionChart(title, label, kind, [{...curve, label: curve.subject}], note);
  return section("Latency",
    hops.length > 0 && wide(stackedTimes("A data packet's time, by hop and stage", "Hop", hops, labels,
      stages.map(stage => [stage, `${stage}_ns`]),
      `The mean packet takes ${show("time", total)}${synthetic ? ", over the whole run with its warm-up" : ""}.` +
      (labels.some((label, at) => label !== hops[at].hop) ? " After × is how often it takes that hop." : ""))),
    distribution("Completion times", "Completion time", "time", completion,
      completion && `${digits(completion.finished)} of ${digits(completion.count)} ${completion.subject} finished.`),
    distribution("Goodput of flows", "Goodput", "rate", goodput));
}

function collectivesSection({bandwidth, collectives}) {
  const points = bandwidth?.items.flatMap(kind => kind.points) ?? [];
  return section("Collectives",
    points.length > 1 && wide(chartCard("Bus bandwidth against size", {
      x: axis("Size", "size", points.map(point => point[0]), {log: true}),
      y: axis("Bus bandwidth", "bandwidth", points.map(point => point[1])),
      datasets: bandwidth.items.map((kind, index) => dotted(kind.name, kind.points.map(([x, y]) => ({x, y})), index)),
      legend: true, note: bandwidth.more > 0 && `${digits(bandwidth.more)} more kinds are left out.`,
    })),
    splitBars(collectives.items),
    tableCard(null, collectives, [
      ["Kind", row => row.kind], ...PICK_COLUMNS, ["Job", row => row.job],
      ["Ranks", "number", row => row.ranks], ["Size", "size", row => row.bytes], ["Calls", "number", row => row.calls],
      ["Time", "time", row => row.time_ns ?? "did not finish"], BOUND_COLUMN,
      ["Algorithm bandwidth", "bandwidth", row => row.algbw_GBps || null],
      ["Bus bandwidth", "bandwidth", row => row.busbw_GBps || null],
      ["Wrong", "number", row => row.wrong],
    ]));
}

function runPage(data) {
  return [runFinding(data), programsSection(data), jobsSection(data), section("Topology", loadMap(data.map, capital(data.topology), data.is_loose)), overTimeSection(data),
    section("Faults", tableCard(null, data.faults, [
      ["At", "time", row => row.at_ns], ["Where", row => row.target], ["State", row => row.state],
      ["Rerouted in", "time", row => row.reroute_ns], ["Recovered in", "time", row => row.recovery_ns],
      ["Goodput lost", "size", row => row.lost_bytes],
    ])),
    latencySection(data), collectivesSection(data), chipsSection(data), billSection(data.bill),
    scenarioSection(data.keys)];
}
