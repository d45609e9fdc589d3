// The list of the tasks behind a number: #tasks? with these parameters.
//
//   config      a configuration's position; several with commas; all if absent
//   strategy    an input strategy
//   tier        base or plus
//   rule        a rule, or a series such as "semantic with 10 inputs"; absent for the samples themselves
//   vs          a second rule to compare with, on vsStrategy if that is given
//   confidence  keep picks with at least this confidence, in hundredths
//   show        the filter to start with

const pageRows = 300;

async function tasksView(query) {
  const tier = query.get("tier") ?? "plus";
  const strategy = query.get("strategy");
  const sides = [[query.get("rule"), strategy], [query.get("vs"), query.get("vsStrategy") ?? strategy]]
    .filter(([rule]) => rule)
    .map(([rule, on]) => ({ rule, strategy: on, name: query.has("vsStrategy") ? `${rule} on ${on}` : rule }));
  const configs = query.get("config")?.split(",").map(Number) ?? run.configs.map((_, i) => i);
  const threshold = Number(query.get("confidence"));
  const rows = (await Promise.all(configs.map((c) => taskRows(c, strategy, sides, tier)))).flat()
    .filter((row) => !threshold || row.results[0].confidence >= threshold);

  const filters = taskFilters(sides).map(([id, text, keep]) => ({ id, text, rows: rows.filter(keep) }))
    .filter((f) => f.rows.length > 0 || f.id === "all" || f.id === query.get("show"));
  const current = filters.find((f) => f.id === query.get("show")) ?? filters[0];
  const scope = [
    configs.length === 1 ? run.configs[configs[0]] : `${configs.length} configurations`,
    strategy && !query.has("vsStrategy") && `${strategy} inputs`,
    `${tier} tests`,
    threshold && `confidence at least ${threshold / 100}`,
  ];
  return [
    h("h2", {}, sides.map((side) => side.name).join(" against ") || "The samples of each task"),
    h("p", { class: "muted" }, scope.filter(Boolean).join(" · ")),
    tabs("tasks", query, "show", current.id, filters.map((f) => [f.id, `${f.text} (${f.rows.length})`])),
    taskTable(current.rows, sides, strategy, configs.length > 1, pageRows),
  ];
}

// Returns the tasks of one configuration on which every side has a result.
async function taskRows(config, strategy, sides, tier) {
  const [index] = await unpack(`index-${config}`);
  return index.tasks.map((id, t) => {
    const row = {
      config, id, samples: index.samples[t], right: index[tier][t], overfit: index.base[t] - index.plus[t],
      clusters: index.clusters[strategy]?.[t],
    };
    row.results = sides.map((side) => result(index, side, tier, t, row));
    return row;
  }).filter((row) => row.results.every(Boolean));
}

function result(index, { rule, strategy }, tier, t, row) {
  if (rule === "random") return { score: row.right / row.samples || 0 };
  if (rule === "oracle") return { score: Math.min(row.right, 1), fate: row.right ? "s" : "g" };
  const series = index.series[strategy]?.[rule];
  const letter = series?.[tier][t];
  if (!run.fates[letter]) return null;
  const confidence = series.confidence?.[t];
  return { score: Number(letter === "s"), fate: letter, confidence, abstained: confidence < 0 };
}

// Returns [id, text, test] for each way to narrow the list, the most telling first.
function taskFilters(sides) {
  const all = ["all", "all", () => true];
  if (sides.length === 2) {
    const lead = (row) => row.results[0].score - row.results[1].score;
    return [
      ["differ", "they differ", (row) => lead(row) !== 0],
      ["wins", `${sides[0].name} wins`, (row) => lead(row) > 0],
      ["losses", `${sides[1].name} wins`, (row) => lead(row) < 0],
      all,
    ];
  }
  if (sides.length === 0 || sides[0].rule === "random") {
    return [
      ["mixed", "some right", (row) => row.right > 0 && row.right < row.samples],
      ["none", "none right", (row) => row.right === 0],
      ["every", "every one right", (row) => row.right === row.samples],
      ["overfit", "some OVERFIT", (row) => row.overfit > 0],
      all,
    ];
  }
  return [
    ["missed", "missed", (row) => row.results[0].score === 0],
    ["selection", "missed a right sample", (row) => row.results[0].score === 0 && row.right > 0],
    ...Object.entries(run.fates).map(([letter, text]) => [letter, text, (row) => row.results[0].fate === letter]),
    ["unpicked", "no pick", (row) => row.results[0].abstained],
    all,
  ];
}

function taskTable(rows, sides, strategy, withConfig, limit) {
  const describe = (r) => r.fate ? fate(r.fate) : `${Math.round(100 * r.score)}% right`;
  const columns = [
    ["task", (row) => h("a", { href: address("task", "", { config: row.config, id: row.id, strategy: strategy ?? "" }) }, row.id)],
    withConfig && ["configuration", (row) => run.configs[row.config]],
    ...sides.map((side, i) => [side.name, (row) => describe(row.results[i])]),
    rows[0]?.results[0]?.confidence !== undefined &&
      ["#confidence", ({ results: [r] }) => r.abstained ? "no pick" : (r.confidence / 100).toFixed(2)],
    ["#right samples", (row) => `${row.right} of ${row.samples}`],
    sides.length === 0 && ["#OVERFIT", (row) => row.overfit],
    strategy && ["#clusters", (row) => row.clusters],
  ].filter(Boolean);
  const list = h("div", {}, table(columns.map(([name]) => name), rows.slice(0, limit).map((row) => columns.map(([, cell]) => cell(row)))));
  if (rows.length > limit) {
    const more = h("button", {}, `Show more (${rows.length - limit} left)`);
    more.onclick = () => list.replaceWith(taskTable(rows, sides, strategy, withConfig, limit * 4));
    list.append(h("p", {}, more));
  }
  return list;
}
