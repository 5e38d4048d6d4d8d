// Findings: their list with its filters, and what the source view's panel says of one.

/**
 * @typedef {{name: string, heading: string, summary: string, description: string, severity: string, excuse: string, count: number}} Rule
 * @typedef {[id: string, rule: number, at: Place, title: string, test: number | null]} PackedFinding
 * @typedef {{id: string, rule: Rule, at: Place, title: string, test: number | null}} Finding
 *
 * @typedef {object} FindingDetails What the block of its file has.
 * @property {string} id
 * @property {number} rule
 * @property {Place} at
 * @property {number | null} lastLine
 * @property {string} title
 * @property {string} label
 * @property {string[]} notes
 * @property {string} nextStep
 * @property {[name: string, shortName: string] | null} test
 * @property {string | null} ignore
 * @property {[at: Place, label: string][]} related
 * @property {string | null} items
 * @property {PackedMutant[]} mutants
 * @property {[view: string, name: string] | null} drawing
 */

const FINDINGS_AT_ONCE = 30;

/** Each has a sign of its own, so that none depends on its colour. @type {Record<string, {tone: string, sign: string}>} */
const SEVERITIES = { error: { tone: "bad", sign: "✖" }, warning: { tone: "partial", sign: "▲" }, note: { tone: "info", sign: "●" } };

/** @type {Finding[]} */
let allFindings = [];

LOADERS.findings = (/** @type {PackedFinding[]} */ rows) => {
  allFindings = rows.map(unpackFinding);
};

/**
 * @param {PackedFinding} row
 * @returns {Finding}
 */
function unpackFinding([id, rule, at, title, test]) {
  return { id, rule: overview.rules[rule], at, title, test };
}

/** @param {{id: string, at: Place}} finding */
function findingRoute({ id, at }) {
  return { ...placeRoute(at), finding: id };
}

/** @param {{severity: string}} rule */
function severitySign({ severity }) {
  const { tone, sign } = SEVERITIES[severity];
  return element("span", { class: `severity ${tone}`, role: "img", title: severity, "aria-label": severity }, sign);
}

/** The report words its findings as a compiler does, in lower case. @param {string} text */
function sentence(text) {
  return withCode(text.charAt(0).toUpperCase() + text.slice(1));
}

/** @param {FindingDetails} finding */
function nextStep({ nextStep: text, test }) {
  const start = test ? text.lastIndexOf(test[1]) : -1;
  const words = test && start > 0 ? [...sentence(text.slice(0, start)), linkTo({ view: "test", name: test[0] }, test[1]), text.slice(start + test[1].length)] : sentence(text);
  return element("p", { class: "step" }, element("b", {}, "Next"), element("span", {}, words));
}

/** @param {Finding} finding */
function findingItem(finding) {
  const { id, rule, at, title } = finding;
  const facts = element("p", { class: "facts" }, element("span", {}, rule.heading), element("span", { title: allFiles[at[0]].name }, placeText(at)));
  if (allModules.length > 1) facts.append(element("span", {}, moduleText(allFiles[at[0]].module)));
  const link = linkTo(findingRoute(finding), ...sentence(title));
  link.className = "title";
  const item = element("li", { class: "finding" }, severitySign(rule), element("div", {}, link, facts));
  withFile(at[0], ({ findings }) => {
    const details = /** @type {FindingDetails} */ (findings.find((it) => it.id === id));
    if (details.label && details.label !== "def") facts.append(element("span", {}, withCode(details.label)));
    if (rule.name === "contract-violation") facts.append(...details.notes.map((note) => element("span", {}, withCode(note))));
    if (details.items) facts.append(element("span", { class: "covers" }, details.items));
    facts.after(codeAt(at), nextStep(details));
  });
  return item;
}

/** @param {Finding[]} findings */
function findingList(findings, firstBatch = FINDINGS_AT_ONCE) {
  if (findings.length === 0) return element("p", { class: "card nothing" }, "None.");
  const list = element("ol", { class: "findings" });
  return element("div", { class: "card" }, list, fillInBatches(list, findings, findingItem, firstBatch, FINDINGS_AT_ONCE));
}

/** What limits the findings to changed lines, if anything does. */
function sinceNotice() {
  const { since } = overview;
  return since && element("p", { class: "notice info since" }, "± Findings are limited to the lines changed since ", element("code", {}, since.reference), ` (${since.commit}).`);
}

/** @param {URLSearchParams} route */
function findingsView(route) {
  /** @type {Facet<Finding>[]} */
  const facets = [
    { key: "kind", title: "Kind", of: (it) => it.rule.name, values: overview.rules.map((it) => it.name), text: (name) => overview.rules.find((it) => it.name === name)?.heading ?? name },
    { key: "status", title: "Severity", of: (it) => it.rule.severity, values: Object.keys(SEVERITIES) },
    ...placeFacets((/** @type {Finding} */ it) => it.at),
  ];
  const show = (/** @type {Finding[]} */ rows, /** @type {URLSearchParams} */ chosen) => {
    const rule = overview.rules.find((it) => it.name === chosen.get("kind"));
    return [rule && element("p", { class: "lead" }, `${rule.summary} ${rule.description}`), findingList(rows)];
  };
  return [
    element("h1", {}, "Findings"),
    element("p", { class: "lead" }, "One for each cause, the most useful first."),
    sinceNotice(),
    ...filtered(route, "finding", allFindings, facets, findingText, show),
  ];
}

/** @param {Finding} finding */
function findingText({ id, title, at }) {
  return `${title} ${allFiles[at[0]].name}:${at[1]} ${id}`;
}

/** A finding's address by its id alone, which stays good when its lines move. @param {string} id */
function findingView(id) {
  const finding = allFindings.find((it) => it.id === id);
  if (!finding) return notFound(id);
  history.replaceState(null, "", addressOf(findingRoute(finding)));
  return undefined;
}

/**
 * A link that keeps a finding in the panel, if it stays in that finding's file.
 * @param {FindingDetails} finding
 * @param {Place} at
 */
function linkWithin({ id, at: [file] }, at) {
  return linkTo(at[0] === file ? findingRoute({ id, at }) : placeRoute(at), placeText(at));
}

/**
 * One of a finding's other places.
 * @param {FindingDetails} finding
 * @param {[at: Place, label: string]} related
 */
function relatedItem(finding, [at, label]) {
  const [, words, id] = /^([^]*?)(?: \(id ([0-9a-f]{16})\))?$/.exec(label) ?? [];
  const head = element("div", { class: "pair-head" }, linkWithin(finding, at), element("span", {}, withCode(words)));
  return element("li", { class: "pair neutral" }, head, codeAt(at), id && idText(id));
}

/**
 * @param {FindingDetails} finding
 * @param {Mutant} mutant
 */
function liveMutantItem(finding, mutant) {
  const head = element("div", { class: "pair-head" }, mutantBadge(mutant.status), linkWithin(finding, mutant.at), element("span", { class: "dim" }, mutant.operator));
  return element("li", { class: "pair bad" }, head, mutantChange(mutant), idText(mutant.id));
}

/**
 * What the panel says of a finding.
 * @param {FindingDetails} finding
 */
function findingChoice(finding) {
  const { at, title, label, notes, items, ignore, drawing } = finding;
  const rule = overview.rules[finding.rule];
  const mutants = finding.mutants.map(unpackMutant);
  const ids = new Set(mutants.map((it) => it.id));
  const related = finding.related.filter(([, text]) => !ids.has(text.slice(-17, -1)));
  /** @type {<T>(heading: string, rows: T[], render: (row: T) => HTMLElement) => HTMLElement[]} */
  const section = (heading, rows, render) => {
    const list = element("ul", { class: "pairs" });
    return rows.length === 0 ? [] : [element("h3", {}, heading), list, fillInBatches(list, rows, render, 10, 50)];
  };
  return [
    closeLink(at),
    element("p", { class: "facts" }, element("span", {}, severitySign(rule), " ", linkTo({ view: "findings", kind: rule.name }, rule.heading)), linkWithin(finding, at)),
    element("h2", { class: "name" }, sentence(title)),
    ...[label === "def" ? "" : label, ...notes].filter(Boolean).map((text) => element("p", { class: "name" }, withCode(text))),
    nextStep(finding),
    drawing && element("p", {}, linkTo({ view: drawing[0], name: drawing[1] }, drawing[0] === "order" ? "See every order" : "See it on the diagram")),
    items && element("p", { class: "dim" }, `It stands for ${items}.`),
    ...section("Mutants", mutants, (it) => liveMutantItem(finding, it)),
    ...section("Related places", related, (it) => relatedItem(finding, it)),
    element("h3", {}, "Why it matters"),
    element("p", { class: "dim" }, rule.description),
    ignore && element("p", { class: "dim" }, sentence(`${rule.excuse}, add to pickglass.toml:`)),
    ignore && element("pre", { class: "snippet" }, `[[ignore]]\nid = "${ignore}"\nreason = "…"`),
  ];
}

/** @param {FindingDetails[]} findings */
function byLine(findings) {
  return [...findings].sort((a, b) => a.at[1] - b.at[1]);
}

/**
 * The panel's list of a file's findings.
 * @param {FileRow} file
 * @param {FindingDetails[]} findings
 */
function fileFindings(file, findings) {
  const list = element("ol", { class: "findings brief" });
  const item = (/** @type {FindingDetails} */ it) =>
    element("li", { class: "finding" }, severitySign(overview.rules[it.rule]), element("span", { class: "dim" }, String(it.at[1])), linkTo(findingRoute(it), ...sentence(it.title)));
  const heading = element("h2", { class: "name" }, `${counted(findings.length, "finding")} in ${classText(file)}`);
  return findings.length === 0 ? [] : [heading, list, fillInBatches(list, byLine(findings), item, 8)];
}
