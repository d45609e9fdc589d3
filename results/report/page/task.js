// One task: #task?config=POSITION&id=TASK&strategy=NAME. The data is an explain.Task.

async function taskView(query) {
  const config = Number(query.get("config"));
  const id = query.get("id");
  const task = (await unpack(`details-${config}`)).find((t) => t.task_id === id);
  const strategy = task?.strategies.find((s) => s.name === query.get("strategy")) ?? task?.strategies[0];
  const words = ["semvote", "explain", "RUN", id, "--configs", run.configs[config], ...(strategy ? ["--inputs", strategy.name] : []), "--all"];
  const command = h("pre", {}, words.map(shellWord).join(" "));
  const heading = [h("h2", {}, id), h("p", { class: "muted" }, run.configs[config])];
  if (!task) return [heading, h("p", {}, "This task is left out to keep the page small. To see it:"), command];
  return [
    heading,
    h("p", {}, `Samples: ${task.samples}. Compile: ${task.valid}. Pass the base tests: ${task.base_passes}. Pass the plus tests: ${task.plus_passes}.`),
    h("pre", {}, task.prompt.trim()),
    task.strategies.length > 1 && tabs("task", query, "strategy", strategy.name, task.strategies.map((s) => [s.name, `${s.name} inputs`])),
    strategy && [pickTable(strategy), inputTable(strategy), clusterList(task, strategy)],
    verdictList(task),
    h("p", { class: "note" }, "For every cluster and splitting input, and with --sample any program:"),
    command,
  ];
}

function shellWord(word) {
  return /^[\w./+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function pickTable(strategy) {
  return [
    h("h3", {}, "Each rule's pick"),
    table(["rule", "plus tests", "base tests", "#sample", "#cluster", "#confidence"], strategy.picks.map((p) => [
      p.aggregator, fate(p.plus_fate), fate(p.base_fate),
      ...(p.sample === null ? ["–", "–", "–"] : [p.sample, p.cluster, p.confidence.toFixed(2)]),
    ])),
  ];
}

function inputTable(strategy) {
  const heading = h("h3", {}, "Inputs that split the clusters");
  if (strategy.inputs.length === 0) {
    const why = strategy.input_count === 0 ? "There is no usable input, so the rules fall back to the first program that compiles."
      : `None of the ${strategy.input_count} inputs tells the candidates apart.`;
    return [heading, h("p", {}, why)];
  }
  const note = (text) => text && h("div", { class: "note" }, text);
  const headings = strategy.clusters.map((c) => `cluster ${c.number} (${c.plus_passes} of ${c.samples.length} right)`);
  return [heading, table(["input", ...headings], strategy.inputs.map((input) => [
    [h("code", {}, input.args), note(input.sketch), note(input.all_fail && "no candidate returns a value")],
    ...input.outcomes.map((outcome) => h("code", {}, outcome)),
  ]))];
}

function clusterList(task, strategy) {
  const left = strategy.cluster_count - strategy.clusters.length;
  return [
    h("h3", {}, "Clusters"),
    strategy.clusters.map((c) => {
      const picks = strategy.picks.filter((p) => p.cluster === c.number);
      const samples = new Set([...c.shown, ...picks.map((p) => p.sample)]);
      return h("div", { class: "cluster" },
        h("p", {}, h("b", {}, `Cluster ${c.number}: `), `${c.samples.length} of ${task.samples} samples. Pass the plus tests: ${c.plus_passes}. `,
          `Returns a value on ${c.returned} of ${strategy.input_count} inputs.`),
        [...samples].map((s) => program(task, s, c.shown.includes(s), picks.filter((p) => p.sample === s).map((p) => p.aggregator))));
    }),
    left > 0 && h("p", { class: "note" }, `Smaller clusters left out: ${left}.`),
  ];
}

function labelOf(verdict) {
  return h("span", { class: verdict.label === "PASS" ? "good" : "bad" }, verdict.label);
}

function program(task, sample, open, rules) {
  const p = task.programs.find((p) => p.sample === sample);
  const v = task.verdicts[p.verdict];
  const facts = [
    task.examples > 0 && `meets ${p.examples_met} of ${task.examples} examples`,
    task.assertions > 0 && `meets ${p.assertions_met} of ${task.assertions} assertions`,
    rules.length > 0 && `picked by ${rules.join(", ")}`,
  ];
  const failure = [["On ", v.input], [" expected ", v.expected], [" got ", v.got]].filter(([, value]) => value);
  return h("details", { open: open && "open" },
    h("summary", {}, `Sample ${sample} `, labelOf(v), facts.filter(Boolean).map((fact) => ` · ${fact}`)),
    h("pre", {}, p.code.replace(/^\n+/, "").trimEnd()),
    v.kind && h("p", { class: "note" }, `Fails (${v.kind}). `, failure.map(([text, value]) => [text, h("code", {}, value)])));
}

function verdictList(task) {
  return [
    h("h3", {}, "Hidden tests"),
    table(["label", "#samples", "failure", "input", "expected", "got"], task.verdicts.map((v) =>
      [labelOf(v), v.samples.length, v.kind, ...[v.input, v.expected, v.got].map((value) => h("code", {}, value))])),
    task.verdicts.filter((v) => v.shown).map((v) => program(task, v.samples[0], true, [])),
  ];
}
