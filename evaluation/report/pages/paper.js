// Draws the `data` of a run on paper, which experiment/paper/paper_report.cc makes.
show(() => drawOverTime("equity", () => {
  const [low, high] = lines(data.times, { expected_low: data.low, expected_high: data.high });
  const traces = [
    { ...low, line: { width: 0 }, zorder: 0, showlegend: false },
    { ...high, line: { width: 0 }, showlegend: false, fill: "tonexty", fillcolor: "#4a90d933" },
    ...lines(data.times, data.equity),
  ];
  return [traces, { yaxis: moneyAxis(traces, "Equity") }];
}));
