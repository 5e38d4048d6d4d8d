// Advice and its join points: their marks in the source, and what the panel says of them.

/**
 * @typedef {{id: string, name: string, kind: string, at: Place, origin: string}} Advice
 * @typedef {{id: string, name: string, within: string, at: Place}} JoinPoint
 * @typedef {{advice: Advice, nearest: string[], reason: string | null, ignored: string | null}} Unmatched
 * @typedef {{proceeded: boolean, skipped: boolean} | null} Around
 * @typedef {[line: number, to: number | null, taken: number]} Branch
 * @typedef {[at: Place, hitters: string]} Bypass
 * @typedef {[id: string, advice: number, joinPoint: number, order: number, residues: string[], status: string,
 *   hitters: string, around: Around, branches: Branch[], bypasses: Bypass[], ignored: string | null]} PackedApplication
 * @typedef {{id: string, advice: Advice, joinPoint: JoinPoint, order: number, residues: string[], status: string,
 *   hitters: string, around: Around, branches: Branch[], bypasses: Bypass[], ignored: string | null}} Application
 * @typedef {{advice: Advice[], joinPoints: JoinPoint[], applications: PackedApplication[], unmatched: Unmatched[]}} AdviceSection
 */

/** @type {AdviceSection} */
let adviceData = { advice: [], joinPoints: [], applications: [], unmatched: [] };

/** @type {Application[]} */
let allApplications = [];

/** @param {AdviceSection} section */
function loadAdvice(section) {
  adviceData = section;
  allApplications = section.applications.map(([id, advice, joinPoint, order, residues, status, hitters, around, branches, bypasses, ignored]) => {
    return { id, advice: section.advice[advice], joinPoint: section.joinPoints[joinPoint], order, residues, status, hitters, around, branches, bypasses, ignored };
  });
}

/** @type {Record<string, [tone: string, symbol: string, meaning: string]>} */
const APPLICATION_STATES = {
  ran: ["good", "✓", "ran"],
  partly: ["partial", "◐", "ran, but a branch was missed"],
  leaking: ["bad", "↷", "ran, but some calls went past the proxy"],
  bypassed: ["bad", "⤳", "reached only past the proxy"],
  declined: ["partial", "⊘", "reached, but its condition was always false"],
  unreached: ["bad", "✗", "not reached"],
  ignored: ["neutral", "–", "ignored"],
};

/** @param {Application} application */
function stateOf({ status, branches, bypasses, ignored }) {
  if (ignored !== null) return "ignored";
  if (status !== "ran") return status;
  return bypasses.length > 0 ? "leaking" : branches.some(([, , taken]) => !taken) ? "partly" : "ran";
}

/** @param {Application} application */
function applicationBadge(application) {
  const [tone, symbol, meaning] = APPLICATION_STATES[stateOf(application)];
  return badge(tone, `${symbol} ${meaning}`);
}

/**
 * @param {Application[]} applications
 * @returns {Score}
 */
function applicationScore(applications) {
  const counting = applications.filter((it) => it.ignored === null);
  return { numerator: counting.filter((it) => it.status === "ran").length, denominator: counting.length };
}

/** @param {JoinPoint} joinPoint */
function joinPointRoute(joinPoint) {
  return { ...placeRoute(joinPoint.at), joinPoint: joinPoint.id };
}

/** @param {Advice} advice */
function adviceLink(advice) {
  const name = qualified(advice.name, ".", 2);
  return advice.origin === "library" ? name : linkTo({ ...placeRoute(advice.at), advice: advice.id }, name);
}

/** Such as `call Order.pay(int)`, without the result and the packages. @param {{name: string}} joinPoint */
function joinPointText({ name }) {
  const [kind, signature] = [name.slice(0, name.indexOf("(")), name.slice(name.indexOf(" ") + 1, -1)];
  const [member, parameters] = signature.split(/(?=\()/);
  return `${kind.replace(/^(method|field)-/, "")} ${member.split(".").slice(-2).join(".")}${parameters?.replace(/[^ (]*\./g, "") ?? ""}`;
}

/** @param {JoinPoint} joinPoint */
function joinPointLink(joinPoint) {
  return element("a", { class: "name", href: addressOf(joinPointRoute(joinPoint)), title: joinPoint.name }, joinPointText(joinPoint));
}

/** @param {string} runs */
function hitterList(runs) {
  const list = element("ul", { class: "tests" });
  return [list, fillInBatches(list, numbersIn(runs), hitterItem, TESTS_AT_FIRST)];
}

/** @param {NonNullable<Around>} around */
function aroundText({ proceeded, skipped }) {
  return proceeded && skipped ? "Seen both to proceed and not to." : proceeded ? "Never seen not to proceed." : "Never proceeded.";
}

/**
 * @param {Application} application
 * @param {Child | Child[]} title
 */
function applicationItem(application, title) {
  const { advice, status, residues, around, branches, bypasses, ignored } = application;
  const branchItem = (/** @type {Branch} */ [line, to, taken]) =>
    linkTo(placeRoute([advice.at[0], line]), badge(taken ? "good" : "bad", `${taken ? "✓" : "✗"} ${to === null ? `catch at ${line}` : `${line} → ${to}`}`));
  const remark = (/** @type {Child[]} */ ...parts) => element("p", { class: "dim" }, parts);
  return element(
    "li",
    { class: `pair ${APPLICATION_STATES[stateOf(application)][0]}` },
    element("div", { class: "pair-head" }, title, element("span", { class: "dim" }, advice.kind)),
    applicationBadge(application),
    residues.length > 0 && remark(`Decided at run time: ${residues.join(", ")}.`),
    around !== null && status === "ran" && remark(aroundText(around)),
    status === "ran" && branches.length > 0 && element("p", { class: "ways", role: "group", "aria-label": "Branches, by line" }, branches.map(branchItem)),
    ignored !== null && remark(`Ignored: ${ignored}`),
    hitterList(application.hitters),
    bypasses.flatMap(([at, hitters]) => [remark("Called past the proxy at ", linkTo(placeRoute(at), placeText(at))), codeAt(at), ...hitterList(hitters)]),
    element("div", {}, idText(application.id)),
  );
}

/**
 * The panel for a chosen join point or advice, if the route names one.
 * @param {URLSearchParams} route
 */
function adviceChoice(route) {
  const unmatched = adviceData.unmatched.find((it) => it.advice.id === route.get("advice"));
  if (unmatched) return [closeLink(unmatched.advice.at), element("h2", {}, "Matches nothing"), ...unmatchedHints(unmatched), idText(unmatched.advice.id)];
  const list = element("ul", { class: "pairs" });
  const here = allApplications.filter((it) => it.joinPoint.id === route.get("joinPoint"));
  if (here.length > 0) {
    const { joinPoint } = here[0];
    list.append(...here.map((it) => applicationItem(it, [`${it.order}.`, adviceLink(it.advice)])));
    return [closeLink(joinPoint.at), element("h2", { class: "name" }, joinPointText(joinPoint)), element("p", { class: "dim" }, "Its advice, in the order in which it begins to run"), list];
  }
  const own = allApplications.filter((it) => it.advice.id === route.get("advice"));
  if (own.length === 0) return undefined;
  const more = fillInBatches(list, own, (it) => applicationItem(it, joinPointLink(it.joinPoint)), 50);
  return [closeLink(own[0].advice.at), element("h2", {}, qualified(own[0].advice.name, ".", 2)), idText(own[0].advice.id), list, more];
}

/** @param {Unmatched} unmatched */
function unmatchedHints({ nearest, reason, ignored }) {
  return [
    ...nearest.map((name) => element("code", { class: "excerpt" }, name)),
    ...[reason, ignored && `Ignored: ${ignored}`].flatMap((text) => (text === null ? [] : element("p", { class: "dim" }, text))),
  ];
}

/**
 * The marks in a file's gutter: at each join point, each advice, and each call that went past a proxy.
 * @param {number} file
 */
function adviceMarks(file) {
  /** @type {Map<number, HTMLElement[]>} */
  const marks = new Map();
  const add = (/** @type {Place} */ [own, line], /** @type {string} */ symbol, /** @type {string} */ tone, /** @type {string} */ title, /** @type {Record<string, string>} */ route) => {
    if (own === file) marks.set(line, [...(marks.get(line) ?? []), element("a", { class: tone, href: addressOf(route), title, "aria-label": title }, symbol)]);
  };
  const addScored = (/** @type {Place} */ at, /** @type {string[]} */ symbols, /** @type {Application[]} */ all, /** @type {string} */ what, /** @type {Record<string, string>} */ route) => {
    const score = applicationScore(all);
    const tone = missedIn(score) === 0 ? "good" : score.numerator === 0 ? "bad" : "partial";
    add(at, symbols[["good", "partial", "bad"].indexOf(tone)], tone, `${what}: ${fractionText(score)} ran`, route);
  };
  for (const [joinPoint, all] of groupBy(allApplications, (it) => it.joinPoint)) {
    addScored(joinPoint.at, ["◆", "⬖", "◇"], all, `Advice at ${joinPointText(joinPoint)}`, joinPointRoute(joinPoint));
    for (const [at] of new Map(all.flatMap((it) => it.bypasses).map((bypass) => [String(bypass[0]), bypass])).values()) {
      add(at, "↷", "bad", `Calls ${joinPoint.within} past its proxy`, joinPointRoute(joinPoint));
    }
  }
  for (const [advice, all] of groupBy(allApplications, (it) => it.advice)) {
    if (advice.origin !== "library") addScored(advice.at, ["■", "◧", "□"], all, `Join points of ${advice.name}`, { ...placeRoute(advice.at), advice: advice.id });
  }
  for (const { advice } of adviceData.unmatched) add(advice.at, "∅", "bad", `${advice.name} matches nothing`, { ...placeRoute(advice.at), advice: advice.id });
  return marks;
}

/** @returns {[sign: HTMLElement, text: string][]} */
function adviceLegend() {
  return [
    [badge("neutral", "◆ ⬖ ◇"), "a join point: all, some or none of its advice ran"],
    [badge("neutral", "■ ◧ □"), "advice: it ran at all, some or none of its join points"],
    [badge("bad", "↷"), "a call that went past a proxy"],
    [badge("bad", "∅"), "advice that matches nothing"],
  ];
}
