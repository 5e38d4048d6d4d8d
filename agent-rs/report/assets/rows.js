// The rows of a source file, each with its marks and its labels.

/** Rows are made and laid out a block at a time, so that a file of any length opens at once. */
const LINES_IN_BLOCK = 50;

/**
 * @param {Pair[]} pairs All share `end`.
 * @param {End} end
 */
function chip(pairs, end) {
  const score = scoreOf(pairs);
  const tone = score.denominator === 0 ? "neutral" : missedIn(score) === 0 ? "good" : score.numerator === 0 ? "bad" : "partial";
  const { name } = pairs[0].variable;
  return element(
    "a",
    { class: `chip ${end} ${tone}`, href: addressOf(endRoute(pairs[0], end)), title: `${end} of ${name}: ${coverageText(pairs, end)}` },
    element("b", {}, end),
    ` ${name.split(".").pop()} `,
    score.denominator > 0 && fractionText(score),
  );
}

/** @param {FindingDetails} finding */
function findingSign(finding) {
  const rule = overview.rules[finding.rule];
  const { tone, sign } = SEVERITIES[rule.severity];
  const title = `${rule.heading}: ${finding.title}`;
  return element("a", { class: tone, href: addressOf(findingRoute(finding)), title, "aria-label": title }, sign);
}

/**
 * A line of code whose further rows, where it wraps, are indented beyond its first.
 * @param {Token[]} tokens
 */
function codeCell(tokens) {
  const cell = element("code", {}, coloured(tokens));
  const spaces = /^ */.exec(tokens[0]?.[1] ?? "")?.[0].length ?? 0;
  if (spaces > 0) cell.style.setProperty("--hang", `min(${spaces + 4}ch, 30vw)`);
  return cell;
}

/**
 * @param {Place} place
 * @param {Token[]} tokens
 * @param {LineMark | undefined} mark
 * @param {HTMLElement[]} chips
 * @param {HTMLElement[]} signs Of advice.
 * @param {FindingDetails[]} findings
 * @param {boolean} isChanged
 */
function sourceRow(place, tokens, mark, chips, signs, findings, isChanged) {
  const [, ran, taken, missed] = mark ?? [0, 0, 0, 0];
  const [tone, symbol, meaning] = !mark ? ["", "", ""] : !ran ? ["bad", "✗", "Did not run"] : missed ? ["partial", "◐", "Ran, but a branch was missed"] : ["good", "✓", "Ran"];
  const branches = taken + missed > 0;
  return element(
    "div",
    { class: `row ${tone}`, "data-line": String(place[1]) },
    element("span", { class: "found" }, findings.map(findingSign)),
    element("a", { class: "number", href: addressOf(placeRoute(place)), tabindex: "-1" }, String(place[1])),
    overview.since && element("span", isChanged ? { class: "change", role: "img", title: "Changed" } : { class: "change" }, isChanged && "+"),
    element("span", mark ? { class: "mark", role: "img", title: meaning } : { class: "mark" }, symbol),
    element("span", { class: "branches", title: branches ? `${taken} of ${taken + missed} branches taken` : "" }, branches && `${taken}/${taken + missed}`),
    overview.summary.advice && element("span", { class: "signs" }, signs),
    codeCell(tokens),
    chips.length > 0 && element("span", { class: "chips" }, chips),
  );
}

/**
 * Makes a block's rows when they are first needed, and the rest afterwards, for the browser's own search.
 * @param {number[]} lines
 * @param {(line: number) => HTMLElement} makeRow
 */
function gradualRows(lines, makeRow) {
  const blocks = Array.from({ length: Math.ceil(lines.length / LINES_IN_BLOCK) }, () => element("div", { class: "block" }));
  const code = element("div", { class: "card code" }, blocks);
  const fill = (/** @type {number} */ index) => {
    if (blocks[index]?.firstChild !== null) return;
    blocks[index].append(...lines.slice(index * LINES_IN_BLOCK, (index + 1) * LINES_IN_BLOCK).map(makeRow));
  };
  const fillFrom = (/** @type {number} */ index) => {
    fill(index);
    if (index + 1 < blocks.length) setTimeout(() => code.isConnected && fillFrom(index + 1));
  };
  const sight = new IntersectionObserver((entries) => {
    for (const { isIntersecting, target } of entries) if (isIntersecting) fill(blocks.findIndex((block) => block === target));
  });
  blocks.forEach((block) => sight.observe(block));
  fillFrom(0);

  const positions = new Map(lines.map((line, position) => [line, position]));
  const rowAt = (/** @type {number} */ line) => {
    const position = positions.get(line);
    if (position === undefined) return undefined;
    const index = Math.floor(position / LINES_IN_BLOCK);
    // Its neighbours may come into sight with it, and must not move it afterwards.
    [index - 1, index, index + 1].forEach(fill);
    return /** @type {HTMLElement} */ (blocks[index].children[position % LINES_IN_BLOCK]);
  };
  return { code, rowAt };
}
