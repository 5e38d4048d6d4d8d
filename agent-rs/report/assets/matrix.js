// The view of all advice against all join points, and the tables of advice's faults.

/** @param {Unmatched[]} rows */
function unmatchedTable(rows) {
  return dataTable(
    [
      { title: "Advice", cell: (row) => adviceLink(row.advice), order: (row) => row.advice.name },
      { title: "Nearest names", cell: unmatchedHints },
      { title: "Id", cell: (row) => idText(row.advice.id) },
    ],
    rows,
  );
}

/** @param {Application[]} rows */
function applicationTable(rows) {
  return dataTable(
    [
      { title: "Advice", cell: (row) => adviceLink(row.advice), order: (row) => row.advice.name },
      { title: "Join point", cell: (row) => joinPointLink(row.joinPoint) },
      { title: "Status", cell: (row) => [applicationBadge(row), row.ignored], order: stateOf },
      { title: "Id", cell: (row) => idText(row.id) },
    ],
    rows,
  );
}

/** Advice that matches nothing, and calls that go past a proxy: each is likely a fault in the program. */
function adviceFaults() {
  const calls = allApplications.filter((it) => it.ignored === null).flatMap((application) => application.bypasses.map(([at]) => ({ application, at })));
  return [
    ...tableSection("Advice that matches nothing", adviceData.unmatched.filter((it) => it.ignored === null), unmatchedTable),
    ...tableSection("Calls that go past a proxy", calls, (rows) =>
      dataTable(
        [
          { title: "Call", cell: ({ at }) => [linkTo(placeRoute(at), placeText(at)), codeAt(at)] },
          { title: "Join point", cell: ({ application }) => joinPointLink(application.joinPoint) },
          { title: "Skipped advice", cell: ({ application }) => adviceLink(application.advice) },
        ],
        rows,
      ),
    ),
  ];
}

function adviceMatrix() {
  const rows = [...groupBy(allApplications, (it) => it.joinPoint)];
  /** @typedef {[JoinPoint, Application[]]} Row */
  /** @type {Column<Row>[]} */
  const columns = [{ title: "Join point", cell: ([it]) => [joinPointLink(it), element("div", { class: "dim" }, placeText(it.at))] }];
  for (const advice of [...adviceData.advice].sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))) {
    const find = (/** @type {Row} */ [, all]) => all.find((it) => it.advice === advice);
    const cell = (/** @type {Row} */ row) => {
      const application = find(row);
      if (!application) return null;
      const [tone, symbol, meaning] = APPLICATION_STATES[stateOf(application)];
      const title = `${advice.name}: ${meaning}`;
      return element("a", { class: `badge ${tone}`, href: addressOf(joinPointRoute(row[0])), title, "aria-label": title }, symbol, row[1].length > 1 && ` ${application.order}`);
    };
    columns.push({ title: advice.name.split(".").slice(-2).join(".\u200b"), cell, order: (row) => Number(!find(row)) });
  }
  const table = dataTable(columns, rows);
  table.classList.add("matrix");
  return table;
}

function adviceView() {
  const key = Object.values(APPLICATION_STATES).map(([tone, symbol, meaning]) => badge(tone, `${symbol} ${meaning}`));
  return [
    element("h1", {}, "Advice"),
    ...adviceFaults(),
    element("h2", {}, "Advice at each join point"),
    element("p", { class: "lead badges" }, key, "A number is the order in which advice begins to run."),
    adviceMatrix(),
  ];
}
