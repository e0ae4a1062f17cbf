// The ranks of weft launch: what each sent, and where the time of its requests went.

const REQUEST_STAGES = [["Post", "post"], ["Doorbell", "doorbell"], ["WQE fetch", "wqe_fetch"], ["Scheduling", "scheduling"],
  ["Payload fetch", "payload_fetch"], ["Wire", "wire"], ["Placement", "placement"], ["ACK", "ack"], ["CQE", "cqe"], ["Poll", "poll"]];

// A chart has eight colours.
const CHART_STAGES = [["post and doorbell", "post", "doorbell"], ["WQE fetch", "wqe_fetch"], ["scheduling", "scheduling"],
  ["payload fetch", "payload_fetch"], ["wire", "wire"], ["placement", "placement"], ["ACK and CQE", "ack", "cqe"], ["poll", "poll"]];

const stageSum = (row, fields) => fields.reduce((sum, field) => sum + row.stages_ns[field], 0);
const requestTime = row => stageSum(row, Object.keys(row.stages_ns));
const messageName = row => `${row.operation}, ${show("size", row.size)}`;

function requestTimeline(requests) {
  const origin = Math.min(...requests.map(request => request.posted_ns));
  const labels = requests.map((request, at) => `${at + 1}: ${messageName(request)}`);
  const series = (label, index, lengthOf) => bars(label, requests.map((request, at) => ({x: lengthOf(request), y: labels[at]})), index);
  const offsets = {...series("posted after", 0, request => request.posted_ns - origin), backgroundColor: "transparent"};
  const stages = CHART_STAGES.map(([label, ...fields], index) => series(label, index, request => stageSum(request, fields)));
  const chart = chartCard("Timeline", {
    x: {...axis("Time", "time", requests.map(request => request.posted_ns - origin + requestTime(request))), stacked: true},
    y: {...categoryAxis("Request", labels), stacked: true},
    datasets: [offsets, ...stages], legend: false, height: 70 + 22 * requests.length,
  });
  chart.append(legendOf(stages), remark(`A run of requests from the middle of the rank's life, from ${show("time", origin)} on. ` +
    "One that takes a receive request ends with the receiver's CQE and poll."));
  return chart;
}

function rankCards({messages, timeline}) {
  const common = messages.slice(0, 8);
  const sums = common.map(row => Object.fromEntries(CHART_STAGES.map(([label, ...fields]) => [label, stageSum(row, fields)])));
  const advice = messages.flatMap(row => row.advice.map(text => `${messageName(row)}: ${text}.`));
  return [
    wide(requestTimeline(timeline)),
    wide(stackedTimes("Where a request's time went", "Message", sums, common.map(messageName), CHART_STAGES.map(([label]) => [label, label]))),
    advice.length > 0 && wide(card("What would save time", alerts("note", "Advice", {items: advice, more: 0}))),
    tableCard("Mean times", {items: messages}, [["Operation", row => row.operation], ["Size", "size", row => row.size],
      ["Requests", "number", row => row.requests], ["Rate", "rate", row => 8 * row.bytes / row.sending_ns], ["In all", "time", requestTime],
      ...REQUEST_STAGES.map(([title, field]) => [title, "time", row => row.stages_ns[field] || null])]),
  ];
}

function programsSection({programs}) {
  const senders = [...programs.items.keys()].filter(rank => programs.items[rank].timeline.length > 0);
  const body = el("div.cards.wide");
  const choose = rank => body.replaceChildren(...present(rankCards(programs.items[rank])));
  if (senders.length > 0) choose(senders[0]);
  const onchange = event => {
    choose(event.target.value);
    drawCharts();
  };
  return section("Programs",
    tableCard(null, programs, [
      ["Rank", "number", row => programs.items.indexOf(row)], ["Command", row => el("code", {}, row.command)],
      ["Exit status", "number", row => row.exit_status ?? "ended by Weft"], ["Started", "time", row => row.start_ns],
      ["First sent", "time", row => row.first_post_ns], ["Ended", "time", row => row.end_ns], ["Requests", "number", row => row.requests],
      ["Sent", "size", row => row.bytes], ["Errors", "number", row => row.errors],
    ]),
    senders.length > 0 && [
      el("div.wide", {}, el("select", {"aria-label": "Rank", onchange}, senders.map(rank => el("option", {value: rank}, `Rank ${rank}`)))),
      body]);
}
