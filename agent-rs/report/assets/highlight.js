// Syntax colours for Java, AspectJ and languages that look like them.

/** @typedef {[style: string, text: string]} Token */

const KEYWORDS = new Set(
  `abstract after around aspect assert before boolean break byte case catch char class continue declare default do
  double else enum extends false final finally float for fun if implements import instanceof int interface long native
  new null package pointcut private privileged proceed protected public record return sealed short static super switch
  synchronized this throw throws transient true try val var void volatile while yield`.split(/\s+/),
);

const TOKEN = new RegExp(
  [
    /(\/\/.*|\/\*[^]*?(?:\*\/|$))/.source,
    /("""[^]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)/.source,
    /(@\w+|\d[\w.]*)/.source,
    /[\w$\u0080-\uffff]+/.source,
  ].join("|"),
  "g",
);

/**
 * Splits a source file into lines of tokens. Together they are exactly the text.
 * @param {string} text
 */
function tokenize(text) {
  /** @type {Token[][]} */
  const lines = [[]];
  const add = (/** @type {string} */ style, /** @type {string} */ stretch) => {
    stretch.split("\n").forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines[lines.length - 1].push([style, part]);
    });
  };
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [whole, comment, string, literal] = match;
    const style = comment ? "comment" : string ? "string" : literal ? "literal" : KEYWORDS.has(whole) ? "keyword" : "";
    if (!style) continue;
    add("", text.slice(done, match.index));
    add(style, whole);
    done = match.index + whole.length;
  }
  add("", text.slice(done));
  if (text.endsWith("\n")) lines.pop();
  return lines;
}

/** @param {Token[]} tokens */
function coloured(tokens) {
  return tokens.map(([style, text]) => (style ? element("span", { class: style }, text) : text));
}

/** @type {WeakMap<FileBlock, string[]>} */
const plainLines = new WeakMap();

/**
 * The code on one line, or nothing if its source was not found.
 * @param {Place} place
 */
function codeAt([file, line]) {
  const excerpt = element("code", { class: "excerpt" });
  withFile(file, (block) => {
    const lines = plainLines.get(block) ?? (block.text ?? "").split("\n");
    plainLines.set(block, lines);
    excerpt.append(...element("code", {}, coloured(tokenize((lines[line - 1] ?? "").trim())[0])).childNodes);
  });
  return excerpt;
}
