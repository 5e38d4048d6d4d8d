// What the search box finds.

const FOUND_AT_FIRST = 5;

/** @param {string} query */
function searchView(query) {
  const words = wordsOf(query);
  const holds = (/** @type {string} */ text) => holdsAll(text, words);
  const isId = (/** @type {string | null | undefined} */ id) => words.length === 1 && words[0].length >= 6 && Boolean(id?.startsWith(words[0]));
  const matches = (/** @type {{name: string, id?: string | null}} */ row) => holds(row.name) || isId(row.id);
  const sections = [
    ...tableSection("Packages", packagesOf(measuredFiles).filter((it) => holds(it.files[0].package)), packageTable),
    ...tableSection("Files", measuredFiles.filter((it) => matches(it) || holds(`${it.package}.${classText(it)}`)), fileTable),
    ...tableSection("Findings", allFindings.filter((it) => isId(it.id) || holds(`${it.title} ${placeText(it.at)}`)), (rows) => findingList(rows, FOUND_AT_FIRST)),
    ...tableSection("Pairs", allPairs.filter((pair) => isId(pair.id)), pairTable),
    ...tableSection("Classes", allClasses.filter(matches), classTable),
    ...tableSection("Variables", allVariables.filter(matches), variableTable),
    ...tableSection("Outputs", allOutputs.filter(matches), outputTable),
    ...tableSection("Advice at join points", allApplications.filter((it) => isId(it.id) || matches(it.advice) || matches(it.joinPoint)), applicationTable),
    ...tableSection("Advice that matches nothing", adviceData.unmatched.filter((it) => matches(it.advice)), unmatchedTable),
    ...tableSection("Interference", allGroups.filter((it) => isId(it.id) || [...it.advice, ...it.joinPoints].some(matches)), groupTable),
    ...tableSection("Contracts", allContracts.filter(matches), contractTable),
    ...tableSection("Items of contracts", allContractItems.filter((it) => isId(it.id)), contractItemTable),
    ...tableSection("Violations", allViolations.filter((it) => isId(it.id) || holds(it.contract)), violationTable),
    ...tableSection("Mutants", allMutants.filter((it) => isId(it.id) || holds(it.operator)), mutantTable),
    ...tableSection("Unmeasured", allUnmeasured.filter((item) => matches({ name: `${item.class}.${item.member ?? ""}`, id: item.id })), unmeasuredTable),
    ...tableSection("Tests", testsNamed(words), testTable),
  ];
  return [element("h1", {}, `Search: ${query}`), ...(sections.length > 0 ? sections : [element("p", { class: "lead" }, "Nothing matches.")])];
}
