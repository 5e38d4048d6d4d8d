// The way down to a line: modules, packages, and their classes.

/** @typedef {{findings: number, scores: Scores}} Figures */

const allModules = [...new Set(measuredFiles.map((file) => file.module))].sort();

/** @param {string} module */
function moduleText(module) {
  return module || "(top folder)";
}

/** @param {string} name */
function packageText(name) {
  return name || "(no package)";
}

/** The keys of an address that name a file's package, and its module where there are several. @param {FileRow} file */
function packageKeys(file) {
  return { ...moduleKeys(file), package: file.package };
}

/**
 * @param {FileRow} file
 * @returns {Record<string, string>}
 */
function moduleKeys(file) {
  return allModules.length > 1 ? { module: file.module } : {};
}

/**
 * @param {FileRow[]} files
 * @returns {Figures & {files: FileRow[]}}
 */
function figuresOf(files) {
  const sum = (/** @type {(file: FileRow) => number} */ of) => files.reduce((total, file) => total + of(file), 0);
  // Ignoring a file takes only its lines and branches out of the scores.
  const part = (/** @type {FileRow} */ file, /** @type {string} */ name) => (file.ignored && ["lines", "branches"].includes(name) ? undefined : file.scores[name]);
  const score = (/** @type {string} */ name) => ({ numerator: sum((it) => part(it, name)?.numerator ?? 0), denominator: sum((it) => part(it, name)?.denominator ?? 0) });
  return { files, findings: sum((it) => it.findings), scores: Object.fromEntries(FILE_SCORES.map(([name]) => [name, score(name)])) };
}

function fileScoresToShow() {
  return FILE_SCORES.filter(([, , analysis]) => overview.summary[analysis]);
}

/**
 * @template {Figures} T
 * @param {Column<T>} first
 * @param {T[]} rows
 * @param {(row: T) => Record<string, string>} findingsRoute
 */
function codeTable(first, rows, findingsRoute, sortedBy = 1) {
  const count = (/** @type {T} */ row) => (row.findings > 0 ? linkTo(findingsRoute(row), numberText(row.findings)) : "0");
  const scores = fileScoresToShow().map(([name, title]) => scoreColumn(title, (/** @type {T} */ row) => row.scores[name]));
  const table = dataTable([first, { title: "Findings", cell: count, order: (row) => row.findings, numeric: true }, ...scores], rows, sortedBy);
  table.classList.add("figures");
  return table;
}

/** @param {FileRow[]} files */
function moduleTable(files) {
  const rows = [...groupBy(files, (it) => it.module).values()].map(figuresOf);
  const link = (/** @type {FileRow} */ { module }) => linkTo({ view: "packages", module }, moduleText(module));
  return codeTable({ title: "Module", cell: (row) => link(row.files[0]), order: (row) => row.files[0].module }, rows, (row) => ({ view: "findings", module: row.files[0].module }));
}

/** @param {FileRow[]} files */
function packagesOf(files) {
  return [...groupBy(files, (it) => `${it.package} ${it.module}`).values()].map(figuresOf);
}

/** @param {FileRow} file */
function packageLink(file) {
  return linkTo({ view: "package", ...moduleKeys(file), name: file.package }, element("span", { class: "name" }, packageText(file.package)));
}

/** @param {(Figures & {files: FileRow[]})[]} rows */
function packageTable(rows) {
  const cell = (/** @type {FileRow} */ file) => [packageLink(file), allModules.length > 1 && element("div", { class: "dim" }, moduleText(file.module))];
  return codeTable({ title: "Package", cell: (row) => cell(row.files[0]), order: (row) => row.files[0].package }, rows, (row) => ({ view: "findings", ...packageKeys(row.files[0]) }));
}

/** A file goes by the name of its top-level class. @param {FileRow} file */
function classText({ name }) {
  return name.slice(name.lastIndexOf("/") + 1).replace(/\.java$/, "");
}

/** @param {FileRow} file */
function fileRoute(file) {
  return { view: "source", file: file.name };
}

/**
 * @param {string} title
 * @param {FileRow[]} rows
 * @param {(file: FileRow) => Child} name
 * @param {number} sortedBy
 */
function sourceTable(title, rows, name, sortedBy) {
  const cell = (/** @type {FileRow} */ row) => [linkTo(fileRoute(row), name(row)), Boolean(row.ignored) && badge("neutral", `ignored: ${row.ignored}`)];
  return codeTable({ title, cell, order: (row) => row.name }, rows, (row) => ({ view: "findings", text: row.name }), sortedBy);
}

/** @param {FileRow[]} rows */
function classFileTable(rows) {
  return sourceTable("Class", rows, classText, 1);
}

/** @param {FileRow[]} rows */
function fileTable(rows) {
  return sourceTable("File", rows, (row) => qualified(row.name, "/"), 0);
}

/**
 * The links from all code down to a file's module, or to its package.
 * @param {FileRow} file
 * @param {"module" | "package" | "file"} below What the view shows.
 */
function trail(file, below) {
  const steps = [
    linkTo({ view: "packages" }, "Code"),
    below !== "module" && allModules.length > 1 && linkTo({ view: "packages", module: file.module }, moduleText(file.module)),
    below === "file" && packageLink(file),
  ];
  return element("nav", { class: "trail", "aria-label": "Breadcrumb" }, steps);
}

/** @param {Figures} figures */
function figuresLine({ scores }) {
  const shown = fileScoresToShow().filter(([name]) => scores[name].denominator > 0);
  return shown.map(([name, title]) => element("span", {}, `${title} `, meter(scores[name])));
}

/** @param {URLSearchParams} route */
function packagesView(route) {
  const module = route.get("module");
  if (module === null) {
    const modules = allModules.length > 1 ? [element("h2", {}, "Modules"), moduleTable(measuredFiles), element("h2", {}, "Packages")] : [];
    return [element("h1", {}, "Code"), sinceScoresNotice(), ...modules, packageTable(packagesOf(measuredFiles))];
  }
  const files = measuredFiles.filter((it) => it.module === module);
  if (files.length === 0) return notFound(module);
  return [trail(files[0], "module"), element("h1", {}, moduleText(module)), element("p", { class: "lead" }, figuresLine(figuresOf(files))), sinceScoresNotice(), packageTable(packagesOf(files))];
}

function sinceScoresNotice() {
  return overview.since && element("p", { class: "notice info" }, "± These scores are over all lines. The findings are those on changed lines.");
}

/** @param {URLSearchParams} route */
function packageView(route) {
  const [name, module] = [route.get("name") ?? "", route.get("module")];
  const files = measuredFiles.filter((it) => it.package === name && (module === null || it.module === module));
  if (files.length === 0) return notFound(name);
  return [trail(files[0], "package"), element("h1", {}, packageText(name)), element("p", { class: "lead" }, figuresLine(figuresOf(files))), sinceScoresNotice(), classFileTable(files)];
}
