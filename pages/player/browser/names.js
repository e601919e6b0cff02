// Shortens names together, so that each keeps the words that tell it from the others.

// What `shorten` in pages/charts/names.py writes: a mark, the most letters, the name, and a mark.
const MARKED = /\u2063([\u{E0100}-\u{E01EF}])([^\u2063\u2064]*)\u2064/gu;
const FIRST_LIMIT = 0xe0100;
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" };
const LETTERS = Object.fromEntries(Object.entries(ENTITIES).map(([letter, entity]) => [entity, letter]));
const LONG_WORD = 16; // letters; a longer one is treated as several
const graphemes = new Intl.Segmenter();

export const escaped = (text) => text.replace(/[&<>"']/g, (letter) => ENTITIES[letter]);
export const unescaped = (html) => html.replace(/&[#\w]+;/g, (entity) => LETTERS[entity] ?? entity);
export const unisolated = (text) => text.replace(/[\u2068\u2069]/g, "");
const lettersOf = (text) => Array.from(graphemes.segment(text), ({ segment }) => segment);

/** Each word keeps the spaces or signs that follow it. */
export function wordsOf(name) {
  return (name.match(/[^ _=*/…]+[ _=*/…]*|[ _=*/…]+/g) ?? []).flatMap((word) => {
    if (word.length <= LONG_WORD + 1 || word.includes("\u00a0")) return [word];
    const letters = lettersOf(word);
    return Array.from({ length: Math.ceil(letters.length / 4) }, (_, at) => letters.slice(4 * at, 4 * at + 4).join(""));
  });
}

export class NameSet {
  constructor(names) {
    this.fullNames = new Map(); // by their short forms
    this.trie = new Map();
    for (const name of new Set(names)) {
      let node = this.trie;
      for (const word of [...wordsOf(unisolated(name)), ""]) {
        if (!node.has(word)) node.set(word, new Map());
        node = node.get(word);
      }
    }
  }

  /** As much of one of the names as `fits` accepts. No other name of the set gets the same text. */
  shorten(isolated, fits) {
    const name = unisolated(isolated);
    if (!name || fits(name)) return isolated;
    for (let count = 1; ; count++) {
      const number = count > 1 ? ` (${count})` : "";
      const short = this.abridge(wordsOf(name), (text) => fits(text + number)) + number;
      if ((this.fullNames.get(short) ?? name) !== name) continue;
      this.fullNames.set(short, name);
      return name === isolated ? short : `\u2068${short}\u2069`;
    }
  }

  abridge(words, fits) {
    const kept = []; // what stands for each word
    const written = () => words.map((_, at) => kept[at] ?? "\0").join("").replace(/[ _]*\0+/g, "…");
    const keep = (at, text = words[at]) => {
      if (!text || kept[at]) return kept[at] === words[at] && Boolean(text);
      kept[at] = text;
      return fits(written()) || !delete kept[at];
    };
    const keepStart = (at, least) => {
      const letters = lettersOf(words[at].trim());
      while (letters.length > least && letters.pop()) if (keep(at, `${letters.join("")}\0`)) return true;
      return false;
    };
    // Where this name parts from others that began alike, or its level begins: the last such word first.
    const forks = [];
    let node = this.trie;
    words.forEach((word, at) => {
      if (node.size > 1 || words[at - 1]?.endsWith("=")) forks.unshift(at);
      node = node.get(word);
    });
    const [lead = 0] = forks;
    if (!keep(lead) && !keepStart(lead, 1)) return `${lettersOf(words[lead])[0]}…`;
    for (const at of forks) {
      if (!keep(at)) keepStart(at, 3);
      // A short word, such as "on", says little without the next.
      else if (words[at].length <= 4) keep(at + 1);
    }
    // The end holds a term's level or step.
    keep(words.length - 1);
    for (const start of [...forks, 0]) for (let at = start; keep(at); ) at++;
    for (let at = words.length - 1; keep(at); ) at--;
    // Rather than no end at all, the start of the last word.
    if (kept[words.length - 2] && !kept[words.length - 1]) keepStart(words.length - 1, 3);
    return written();
  }
}

/** Shortens every marked name in a spec, in place. Returns the full names by their short forms. */
export function shortenMarked(spec) {
  const places = [];
  const visit = (holder, isHtml) => {
    for (const [key, value] of Object.entries(holder)) {
      const holdsHtml = isHtml || key === "figure" || key.endsWith("html");
      if (typeof value === "string" && value.includes("\u2063")) places.push([holder, key, holdsHtml]);
      else if (value && typeof value === "object" && !ArrayBuffer.isView(value)) visit(value, holdsHtml);
    }
  };
  visit(spec, false);
  const rewrite = ([holder, key, isHtml], change) => holder[key].replace(MARKED, (whole, limit, text) => {
    const most = limit.codePointAt(0) - FIRST_LIMIT;
    if (!isHtml) return change(text, most);
    // Marks that a user typed may stand on both sides of a tag or a quotation mark.
    return /[<>"]/.test(text) ? whole : escaped(change(unescaped(text), most));
  });
  const names = new Set();
  for (const place of places) rewrite(place, (name) => names.add(name) && name);
  const [set, known] = [new NameSet(names), new Map()];
  const shortened = (name, most) => {
    const key = `${most} ${name}`;
    if (!known.has(key)) known.set(key, set.shorten(name, (text) => text.length <= most));
    return known.get(key);
  };
  for (const place of places) place[0][place[1]] = rewrite(place, shortened);
  return set.fullNames;
}
