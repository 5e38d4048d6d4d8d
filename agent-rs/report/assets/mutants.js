// The view of mutants.

/**
 * @typedef {{name: string, score: Score}} Tally
 * @typedef {{id: string, operator: string, at: Place, description: string, diff: string[], status: string,
 *   killers: number[], killerCount: number, reason: string | null, ignored: string | null}} Mutant
 * @typedef {[id: string, operator: string, at: Place, description: string, diff: string[], status: string,
 *   killers: number[], killerCount: number, reason: string | null, ignored: string | null]} PackedMutant
 * @typedef {{operators: Tally[], aspects: Tally[], faultTypes: Tally[], minimalTests: number[] | null}} Tallies
 */

/** @type {Mutant[]} */
let allMutants = [];
/** @type {Tallies | undefined} */
let mutantTallies;

LOADERS.mutants = (/** @type {[PackedMutant[], Tallies] | null} */ section) => {
  [allMutants, mutantTallies] = [section?.[0].map(unpackMutant) ?? [], section?.[1]];
};

/**
 * @param {PackedMutant} row
 * @returns {Mutant}
 */
function unpackMutant([id, operator, at, description, diff, status, killers, killerCount, reason, ignored]) {
  return { id, operator, at, description, diff, status, killers, killerCount, reason, ignored };
}

/** The most pressing first. @type {Record<string, [tone: string, sign: string]>} */
const MUTANT_STATUSES = { survived: ["bad", "✗"], uncovered: ["bad", "○"], error: ["partial", "?"], killed: ["good", "✓"], timeout: ["good", "✓"] };

/** @param {string} status */
function mutantBadge(status) {
  const [tone, sign] = MUTANT_STATUSES[status] ?? ["neutral", "–"];
  return badge(tone, `${sign} ${status}`);
}

/** @param {Mutant} mutant */
function mutantChange(mutant) {
  const lines = mutant.diff.filter((line) => line.slice(1).trim());
  const line = (/** @type {string} */ text) => element("code", { class: text.startsWith("-") ? "bad" : "good" }, text);
  return [element("div", {}, withCode(mutant.description)), lines.length > 0 ? element("div", { class: "diff" }, lines.map(line)) : codeAt(mutant.at)];
}

/** @param {Mutant} mutant */
function mutantVerdict(mutant) {
  const more = mutant.killerCount - mutant.killers.length;
  return [
    mutantBadge(mutant.status),
    ...mutant.killers.map((test) => element("div", {}, testLink(test))),
    more > 0 && element("div", { class: "dim" }, `and ${numberText(more)} more`),
    element("div", { class: "dim" }, mutant.ignored === null ? mutant.reason : `ignored: ${mutant.ignored}`),
  ];
}

/** @param {Mutant[]} rows */
function mutantTable(rows) {
  return dataTable(
    [
      { title: "Place", cell: (row) => linkTo(placeRoute(row.at), placeText(row.at)) },
      { title: "Operator", cell: (row) => row.operator, order: (row) => row.operator },
      { title: "Change", cell: mutantChange },
      { title: "Verdict", cell: mutantVerdict, order: (row) => row.status },
      { title: "Id", cell: (row) => idText(row.id) },
    ],
    rows,
  );
}

/**
 * @param {string} title
 * @param {Tally[]} tallies
 */
function tallySection(title, tallies) {
  /** @type {Column<Tally>[]} */
  const columns = [{ title, cell: (row) => row.name, order: (row) => row.name }, scoreColumn("Killed", (row) => row.score)];
  return tableSection(`By ${title.toLowerCase()}`, tallies, (rows) => dataTable(columns, rows));
}

/** @param {URLSearchParams} route */
function mutantsView(route) {
  if (!mutantTallies) return notFound("Mutants");
  const { operators, aspects, faultTypes, minimalTests } = mutantTallies;
  /** @type {Facet<Mutant>[]} */
  const facets = [
    { key: "status", title: "Status", of: (it) => it.status, values: Object.keys(MUTANT_STATUSES) },
    { key: "kind", title: "Operator", of: (it) => it.operator },
    ...placeFacets((/** @type {Mutant} */ it) => it.at),
  ];
  const show = (/** @type {Mutant[]} */ rows) => {
    const having = (/** @type {string[]} */ ...statuses) => rows.filter((it) => it.ignored === null && statuses.includes(it.status));
    const tallies = [
      ...tallySection("Operator", operators),
      ...tallySection("Aspect", aspects),
      ...tallySection("Fault type", faultTypes),
      ...tableSection("Tests that together kill all that the suite kills", minimalTests ?? [], testTable),
    ];
    return [
      ...tableSection("Survived", having("survived"), mutantTable),
      ...tableSection("Reached by no test", having("uncovered"), mutantTable),
      ...tableSection("Not judged", having("error"), mutantTable),
      ...(rows === allMutants ? tallies : []),
      ...tableSection("Killed", having("killed", "timeout"), mutantTable),
      ...tableSection("Outside the score", having("equivalent", "duplicate", "anomalous"), mutantTable),
    ];
  };
  return [
    element("h1", {}, "Mutants"),
    element("p", { class: "lead" }, meter(overview.summary.mutation?.all), overview.isPartlyMutated && "This run judged only some of the mutants."),
    ...filtered(route, "mutant", allMutants, facets, (it) => `${it.description} ${allFiles[it.at[0]].name} ${it.id}`, show),
  ];
}
