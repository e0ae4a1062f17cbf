// Charts. They are drawn by drawCharts(), once their canvases are in the document.

const undrawn = [];

function drawCharts() {
  for (const chart of Object.values(Chart.instances)) {
    if (!chart.canvas.isConnected) chart.destroy();
  }
  Chart.defaults.font.family = themed("font");
  for (const [canvas, config] of undrawn.splice(0)) new Chart(canvas, config);
}

// Marks a point's min and max, where it has a spread.
const whiskers = {
  id: "whiskers",
  afterDatasetDraw({ctx, scales, data, options}, {index, meta}) {
    const series = data.datasets[index];
    const isBar = options.indexAxis === "y";
    ctx.save();
    ctx.strokeStyle = isBar ? themed("ink") : series.borderColor;
    ctx.lineWidth = 1.25;
    ctx.beginPath();
    series.data.forEach(({spread}, at) => {
      if (!spread || spread[0] === spread[1]) return;
      const place = (along, across) =>
        (isBar ? [along, meta.data[at].y + across] : [meta.data[at].x + across, along]);
      const ends = spread.map(value => scales[isBar ? "x" : "y"].getPixelForValue(value));
      const strokes = [[ends[0], 0, ends[1], 0], ...ends.map(end => [end, -4, end, 4])];
      for (const [from, fromAcross, to, toAcross] of strokes) {
        ctx.moveTo(...place(from, fromAcross));
        ctx.lineTo(...place(to, toAcross));
      }
    });
    ctx.stroke();
    ctx.restore();
  },
};

// Draws upright lines, such as the times of faults. A label that has no room is left out.
const momentMarks = moments => ({
  id: "moments",
  afterDatasetsDraw({ctx, scales, chartArea}) {
    ctx.save();
    ctx.strokeStyle = ctx.fillStyle = themed("bad");
    ctx.font = `11px ${themed("font")}`;
    ctx.setLineDash([3, 3]);
    let free = 0;
    for (const {at, label} of moments) {
      const x = scales.x.getPixelForValue(at);
      if (x > chartArea.right + 1) continue;
      ctx.beginPath();
      ctx.moveTo(x, chartArea.top);
      ctx.lineTo(x, chartArea.bottom);
      ctx.stroke();
      const width = ctx.measureText(label).width;
      const left = Math.min(x - 2, chartArea.right - width);
      if (left < free) continue;
      ctx.fillText(label, left, chartArea.top - 4);
      free = left + width + 6;
    }
    ctx.restore();
  },
});

function legendOf(datasets) {
  return el("ul.legend", {}, datasets.map(series => el("li", {},
    svg("svg", {width: 20, height: 8}, svg("path", {
      d: "M0 4H20", stroke: series.borderColor, "stroke-width": series.type === "bar" ? 8 : 3,
      "stroke-dasharray": series.borderDash?.join(" ") || null,
    })), series.label)));
}

function chartCard(title, {x, y, datasets, note, legend = datasets.length > 1, height = 240, moments = []}) {
  const isBars = y.type === "category";
  const canvas = el("canvas", {role: "img", "aria-label": `${title}: ${y.title.text} against ${x.title.text}`});
  const valueAxis = isBars ? x : y;
  const callbacks = {
    title: ([{raw}]) => (isBars ? raw.y : x.words(raw.x)),
    label: ({dataset, raw}) => `${dataset.label}: ${valueAxis.words(isBars ? raw.x : raw.y)}` +
      (raw.spread && raw.spread[0] < raw.spread[1] ? ` (${raw.spread.map(valueAxis.words).join(" to ")})` : ""),
  };
  const scales = Object.fromEntries(Object.entries({x, y}).map(([name, {words, ...rest}]) => [name, rest]));
  undrawn.push([canvas, {
    type: isBars ? "bar" : "line",
    data: {datasets},
    plugins: [whiskers, momentMarks(moments)],
    options: {
      animation: false, maintainAspectRatio: false, indexAxis: isBars ? "y" : "x", scales,
      layout: {padding: {top: moments.length > 0 ? 16 : 4, right: 6}},
      interaction: {mode: "nearest", axis: isBars ? "y" : "xy", intersect: false},
      plugins: {legend: {display: false}, tooltip: {callbacks, boxPadding: 4}},
    },
  }]);
  return card(title, el("div.plot", {style: `height:${height}px`}, canvas),
    legend && legendOf(datasets), remark(note));
}

// After eight series the colours come round again, with another dash.
function line(label, data, index, style = {}) {
  const colour = seriesColour(index);
  return {
    label, data, borderColor: colour, backgroundColor: colour, borderWidth: 2, pointRadius: 0,
    borderDash: [[], [6, 3], [2, 2]][Math.floor(index / 8) % 3], borderJoinStyle: "round", clip: 8, ...style,
  };
}

function dotted(label, data, index, style = {}) {
  const pointStyle = ["circle", "rect", "triangle", "rectRot"][index % 4];
  return line(label, data, index, {pointRadius: data.length > 60 ? 1.5 : 3.5, pointStyle, ...style});
}

function bars(label, data, index) {
  const colour = seriesColour(index);
  return {type: "bar", label, data, borderColor: colour, backgroundColor: colour, maxBarThickness: 26};
}

// A bar for each row, made of the parts: [label, field of a row].
function stackedTimes(title, rowTitle, rows, labels, parts, note) {
  const totals = rows.map(row => parts.reduce((sum, [, field]) => sum + row[field], 0));
  return chartCard(title, {
    x: {...axis("Mean time", "time", totals), stacked: true},
    y: {...categoryAxis(rowTitle, labels), stacked: true},
    datasets: parts.map(([label, field], index) =>
      bars(label, rows.map((row, at) => ({x: row[field], y: labels[at]})), index)),
    height: Math.max(70 + 32 * rows.length, 150), note,
  });
}

// Each curve is a label and what completion_curve() or goodput_curve() gives.
function distributionChart(title, label, kind, curves, note) {
  const values = curves.flatMap(curve => curve.points.map(point => point[0]));
  const datasets = curves.map((curve, index) => {
    const points = curve.points.map(([x, y]) => ({x, y}));
    return line(curve.label, [{x: points[0].x, y: 0}, ...points], curve.index ?? index,
      {stepped: curve.finished <= points.length ? "before" : false});
  });
  return chartCard(title, {
    x: axis(label, kind, values, {log: isWide(values)}),
    y: axis(`Share of ${curves[0].subject}`, "share", [1], {min: 0, max: 1}),
    datasets, note,
  });
}
