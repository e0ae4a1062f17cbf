// The page of weft bench, with the log that it was set against.

function benchCharts(rows, log) {
  const chart = (title, kind, simulated, measured, bound = () => null) => {
    const pointsOf = (items, valueOf) => items.filter(item => item.bytes > 0 && valueOf(item) != null)
      .map(item => ({x: item.bytes, y: valueOf(item)})).sort((a, b) => a.x - b.x);
    const datasets = [dotted("Weft", simulated ? pointsOf(rows, simulated) : [], 0),
      dotted(simulated ? "Log" : "Error", pointsOf(log, measured), simulated ? 1 : 3, {borderDash: simulated ? [6, 3] : []}),
      line("Fabric's bound", pointsOf(rows, bound), 2, {borderDash: [2, 2]}),
    ].filter(series => series.data.length > 0);
    const points = datasets.flatMap(series => series.data);
    const values = points.map(point => point.y);
    return points.length > 0 && chartCard(`${title} against size`, {
      x: axis("Size", "size", points.map(point => point.x), {log: true}),
      y: axis(title, kind, values, {log: kind === "time" && isWide(values)}), datasets, height: 280,
      note: !simulated && "The simulated time over the measured, less 1: above 0, Weft is slower than the log.",
    });
  };
  return [chart("Bus bandwidth", "bandwidth", row => row.busbw_GBps, row => row.measured_busbw_GBps,
      row => (row.fabric_bound_ns > 0 ? row.busbw_GBps * row.time_ns / row.fabric_bound_ns : null)),
    chart("Time", "time", row => row.time_ns, row => row.measured_time_ns, row => row.fabric_bound_ns),
    wide(chart("Error", "share", null, row => row.error)), splitAgainstSize(rows)];
}

function benchPage(data) {
  const rows = data.rows.items.map(({collective, ...why}) => ({...collective, ...why}));
  const log = data.against?.rows.items ?? [];
  const varies = field => rows.some(row => row[field] !== rows[0][field]);
  const varied = ["type", "op", "root"].filter(varies);
  // One line of a chart has one type, operation and root.
  const done = rows.filter(row => row.time_ns != null && varied.every(field => row[field] === rows[0][field]));
  const peak = done.reduce((best, row) => (row.busbw_GBps > best.busbw_GBps ? row : best), done[0]);
  const half = done.find(row => row.busbw_GBps >= peak.busbw_GBps / 2);
  const hasRate = peak?.busbw_GBps > 0;
  const what = rows.length > 0 ? `${rows[0].kind} on ${counted(rows[0].ranks, "rank")}` +
    (varied.length > 0 ? ` (${varied.map(field => `${field} ${rows[0][field]}`).join(", ")})` : "") : "the benchmark";
  const headline = capital(!peak ? `${what} did not finish` : !hasRate ? `${what} takes ${show("time", peak.time_ns)}` :
    `${what} reaches ${show("bandwidth", peak.busbw_GBps)} of bus bandwidth, at ${show("size", peak.bytes)}`);
  const logged = row => log.find(entry => entry.bytes === row.bytes);
  return [
    finding(data.status, headline,
      data.against && el("p.lead", {}, `Against ${data.against.file}: ${data.against.finding}`),
      data.against?.assumed && el("p.lead", {}, `Assumed: ${data.against.assumed}`),
      alerts("bad", "Problem", data.problems), alerts("warn", "Fallback", data.fallbacks),
      alerts("warn", "Warning", data.warnings),
      el("div.cards", {}, peak && wide(tiles(
        ["Time at the smallest size", show("time", done[0].time_ns), `for ${show("size", done[0].bytes)}`],
        hasRate && ["Half of the peak from", show("size", half.bytes), show("bandwidth", half.busbw_GBps)],
        hasRate && ["Peak bus bandwidth", show("bandwidth", peak.busbw_GBps),
          peak.achieved != null && `${show("share", peak.achieved)} of the ideal speed`],
        peak.limit && ["Limited there by", peak.limit.resource, peak.limit.description],
      )), benchCharts(done, log))),
    section("Sizes", tableCard(null, {items: rows, more: data.rows.more}, [
      ["Size", "size", row => row.bytes], ...varied.map(field => [capital(field), row => String(row[field])]),
      ...PICK_COLUMNS,
      ["Time", "time", row => row.time_ns ?? "did not finish"], BOUND_COLUMN,
      ["Log's time", "time", row => logged(row)?.measured_time_ns],
      ["Error", "share", row => (logged(row)?.error == null ? null : signed(logged(row).error))],
      hasRate && ["Bus bandwidth", "bandwidth", row => row.busbw_GBps],
      ["Log's bus bandwidth", "bandwidth", row => logged(row)?.measured_busbw_GBps],
      ["Of ideal", "share", row => row.achieved], ["Limit", row => row.limit?.resource],
      ["Wrong", "number", row => row.wrong],
    ])),
    scenarioSection(data.keys, "These are the keys of the last size."),
  ];
}
