// Draws a sequence diagram, with a mark on each row.

/**
 * @typedef {{name: string, type: string}} Participant
 * @typedef {{line: number, kind: string, from: number | null, to: number | null, label: string}} DiagramRow
 * @typedef {{tone: string, sign: string, remark: string}} RowMark The remark is written in the right margin.
 */

const SEQUENCE = { gutter: 64, row: 32, line: 16, head: 44, inset: 8, longest: 72 };

/** @param {string} text */
function clipped(text) {
  return text.length > SEQUENCE.longest ? `${text.slice(0, SEQUENCE.longest)}…` : text;
}

/** @param {DiagramRow} row */
function rowLines({ kind, label }) {
  const word = { ref: "ref ", loop: "loop ", opt: "opt ", alt: "alt ", else: "else " }[kind] ?? "";
  return `${word}${label}`.split("\n").map(clipped);
}

/**
 * Where the left edge, each lifeline and the right edge lie, so that every label fits between its ends.
 * @param {Participant[]} participants
 * @param {DiagramRow[]} rows
 * @param {number} depth Of the deepest fragment.
 */
function lifelinePositions(participants, rows, depth) {
  const halves = [0, ...participants.map(({ name, type }) => (CHARACTER * Math.max(clipped(name).length, clipped(type).length)) / 2 + 16), 0];
  const needs = rows.map((row) => {
    const [left, right] = [row.from, row.to].map((end) => (end ?? -1) + 1).sort((a, b) => a - b);
    const isFragment = row.from === null && row.to === null;
    return { left, right: isFragment ? halves.length - 1 : Math.max(right, left + 1), width: CHARACTER * Math.max(...rowLines(row).map((it) => it.length)) + 56 };
  });
  const positions = [SEQUENCE.gutter];
  for (let at = 1; at < halves.length; at++) {
    const margin = at === 1 || at === halves.length - 1 ? depth * SEQUENCE.inset + 12 : 0;
    const ending = needs.filter((it) => it.right === at).map((it) => positions[it.left] + it.width);
    positions.push(Math.max(positions[at - 1] + halves[at - 1] + halves[at], ...ending) + margin);
  }
  return positions;
}

/**
 * @param {DiagramRow} row
 * @param {number} from
 * @param {number} to
 * @param {number} y
 */
function arrowShapes(row, from, to, y) {
  const isSelf = from === to;
  const [back, tip] = [isSelf || to < from ? 7 : -7, isSelf ? y + 7 : y];
  const stroke = { class: row.kind === "call" ? "" : "dashed", d: isSelf ? `M${from} ${y - 7}h24v14H${to}` : `M${from} ${y}H${to}` };
  const label = isSelf ? { x: from + 30, y: y + 4 } : { x: Math.min(from, to) + 12, y: y - 6 };
  return [shape("path", stroke), shape("path", { d: `M${to + back} ${tip - 4}L${to} ${tip}l${back} 4` }), shape("text", label, rowLines(row)[0])];
}

/**
 * @param {string[]} lines
 * @param {number} left
 * @param {number} right The least.
 * @param {number} top
 */
function boxShapes(lines, left, right, top) {
  const width = Math.max(right - left, CHARACTER * Math.max(...lines.map((it) => it.length)) + 16);
  const texts = lines.map((text, nth) => shape("text", { x: left + 8, y: top + 22 + nth * SEQUENCE.line }, text));
  return [shape("rect", { x: left, y: top + 7, width, height: lines.length * SEQUENCE.line + 6, rx: 3 }), ...texts];
}

/**
 * @param {Participant[]} participants
 * @param {DiagramRow[]} rows
 * @param {(row: DiagramRow) => RowMark} markOf
 */
function sequenceDiagram(participants, rows, markOf) {
  const opens = (/** @type {DiagramRow} */ row) => ["loop", "opt", "alt"].includes(row.kind);
  let [depth, deepest] = [0, 0];
  for (const row of rows) deepest = Math.max(deepest, (depth += Number(opens(row)) - Number(row.kind === "end")));
  const positions = lifelinePositions(participants, rows, deepest);
  const edge = positions[positions.length - 1];
  const x = (/** @type {number | null} */ end) => positions[(end ?? -1) + 1];
  /** The tops of the fragments that are open. @type {number[]} */
  const open = [];
  let [top, margin] = [SEQUENCE.head + 8, 0];
  const drawn = rows.map((row) => {
    const { tone, sign, remark } = markOf(row);
    const [lines, y] = [rowLines(row), top + 22];
    if (opens(row)) open.push(top + 6);
    const [left, right] = [x(null) + open.length * SEQUENCE.inset, edge - open.length * SEQUENCE.inset];
    let parts;
    if (row.kind === "end") {
      const start = open.pop() ?? top;
      top += 10;
      return shape("rect", { class: "fragment", x: left, y: start, width: right - left, height: top - 2 - start });
    } else if (opens(row) || row.kind === "else") {
      parts = [shape("text", { class: "guard", x: left + 6, y }, lines[0])];
      if (row.kind === "else") parts.push(shape("path", { class: "fragment dashed", d: `M${left} ${top + 6}H${right}` }));
    } else if (row.kind === "note" || row.kind === "ref") {
      parts = boxShapes(lines, row.from === null ? left + 6 : x(row.from) - 14, x(row.to) + 14, top);
    } else {
      parts = arrowShapes(row, x(row.from), x(row.to), y);
    }
    top += SEQUENCE.row + (lines.length - 1) * SEQUENCE.line;
    margin = Math.max(margin, remark.length);
    const beside = [shape("text", { class: "number", x: 30, y, "text-anchor": "end" }, String(row.line)), shape("text", { x: 40, y }, sign), shape("text", { x: edge + 8, y }, remark)];
    return shape("g", { class: `row ${row.kind} ${tone}`, "data-line": row.line }, shape("title", {}, row.label), ...parts, ...beside);
  });
  const lifelines = participants.map(({ name, type }, column) => {
    const [middle, names] = [x(column), name === type ? [name] : [name, type]];
    const width = CHARACTER * Math.max(...names.map((it) => clipped(it).length)) + 16;
    const texts = names.map((text, nth) => shape("text", { x: middle, y: (names.length === 1 ? 28 : 20) + nth * SEQUENCE.line, "text-anchor": "middle", class: nth ? "number" : "" }, clipped(text)));
    return shape("g", { class: "lifeline" }, shape("path", { class: "dashed", d: `M${middle} ${SEQUENCE.head}V${top + 8}` }), shape("rect", { x: middle - width / 2, y: 4, width, height: SEQUENCE.head - 4, rx: 4 }), ...texts);
  });
  const size = { width: edge + 24 + CHARACTER * margin, height: top + 12 };
  return scroller(shape("svg", { class: "sequence", role: "img", "aria-label": "The sequence diagram", ...size }, ...lifelines, ...drawn));
}
