// The view of mutants.

/**
 * @typedef {{name: string, score: Score}} Tally
 * @typedef {{id: string, operator: string, at: Place, description: string, diff: string[], status: string,
 *   killers: number[], killerCount: number, reason: string | null, ignored: string | null}} Mutant
 * @typedef {{mutants: Mutant[], partial: boolean, operators: Tally[], aspects: Tally[], faultTypes: Tally[],
 *   minimalTests: number[] | null}} MutationOverview
 */

const allMutants = overview.mutation?.mutants ?? [];

/** @type {Record<string, string>} */
const MUTANT_TONES = { killed: "good", timeout: "good", survived: "bad", uncovered: "bad", error: "partial" };

/** @param {Mutant} mutant */
function mutantChange(mutant) {
  const lines = mutant.diff.filter((line) => line.slice(1).trim());
  const line = (/** @type {string} */ text) => element("code", { class: text.startsWith("-") ? "bad" : "good" }, text);
  const words = mutant.description.split("`").map((part, at) => (at % 2 === 1 ? element("code", {}, part) : part));
  return [element("div", {}, words), lines.length > 0 ? element("div", { class: "diff" }, lines.map(line)) : codeAt(mutant.at)];
}

/** @param {Mutant} mutant */
function mutantVerdict(mutant) {
  const more = mutant.killerCount - mutant.killers.length;
  return [
    badge(MUTANT_TONES[mutant.status] ?? "neutral", mutant.status),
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

function mutantsView() {
  const { mutation, summary } = overview;
  if (!mutation) return notFound("Mutants");
  const having = (/** @type {string[]} */ ...statuses) => allMutants.filter((it) => it.ignored === null && statuses.includes(it.status));
  return [
    element("h1", {}, "Mutants"),
    element("p", { class: "lead" }, meter(summary.mutation?.all), mutation.partial && "This run judged only some of the mutants."),
    ...tableSection("Survived", having("survived"), mutantTable),
    ...tableSection("Reached by no test", having("uncovered"), mutantTable),
    ...tableSection("Not judged", having("error"), mutantTable),
    ...tallySection("Operator", mutation.operators),
    ...tallySection("Aspect", mutation.aspects),
    ...tallySection("Fault type", mutation.faultTypes),
    ...tableSection("Tests that together kill all that the suite kills", mutation.minimalTests ?? [], testTable),
    ...tableSection("Killed", having("killed", "timeout"), mutantTable),
    ...tableSection("Outside the score", having("equivalent", "duplicate", "anomalous"), mutantTable),
  ];
}
