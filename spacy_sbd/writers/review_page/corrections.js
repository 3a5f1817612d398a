// The talk, the person's changes to it, and the file that they save. review_data.py describes
// `data`. Offsets count characters as Python does, not UTF-16 units.
const data = JSON.parse(document.getElementById("data").textContent);
const characters = Array.from(data.text);
const textOf = (start, end) => characters.slice(start, end).join("");

/** Values by offset, and the offsets in order. */
class Table extends Map {
  offsets = [...this.keys()].sort((a, b) => a - b);

  /** How many offsets are `at` or lower. */
  rank(at) {
    let [low, high] = [0, this.offsets.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.offsets[middle] <= at) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  floor = (at) => this.offsets[this.rank(at) - 1];
  after = (at) => this.offsets[this.rank(at)] ?? characters.length;
  within = (start, end) => this.offsets.slice(this.rank(start - 1), this.rank(end - 1));
}

const [talks, firstCuts, words, pieces, firstDoubts, pauses, clauses, added, dropped] =
  ["talks", "cuts", "words", "pieces", "doubts", "pauses", "clauses", "added", "dropped"]
    .map((name) => new Table(data[name]));

// A step is a list of changes. `[offset, speaker]` cuts there, `[offset, JOINED]` does not, and
// `["talk:speaker", name]` names a speaker. A third item, SPEAKER_ONLY, leaves a doubtful cut
// unchecked. The first `done` steps count; the rest were undone.
const [JOINED, SPEAKER_ONLY] = [-1, true];
const STORE = `spacy-sbd:1:${data.key}`;
let work = { steps: [], done: 0, saved: true };
let changes, cuts, doubts, stored = true;

function replay() {
  const made = work.steps.slice(0, work.done).flat();
  const checked = new Set(made.filter((each) => each[2] !== SPEAKER_ONLY).map(([at]) => at));
  changes = new Map(made);
  const decided = [...new Map([...firstCuts, ...changes])];
  cuts = new Table(decided.filter(([at, value]) => typeof at === "number" && value !== JOINED));
  doubts = new Table([...firstDoubts].filter(([at]) => !checked.has(at)));
}

function restore() {
  const known = work;
  try {
    work = JSON.parse(localStorage.getItem(STORE)) ?? work;
    replay();
  } catch {
    [work, stored] = [known, false];
    replay();
  }
}

function store() {
  try {
    localStorage.setItem(STORE, JSON.stringify(work));
    stored = true;
  } catch {
    stored = false;
  }
}

/** The names of the speakers in the talk at an offset. The first, null, is nobody. */
function speakersAt(at) {
  const talk = talks.floor(at);
  const names = [...talks.get(talk).speakers];
  for (let index = 1; index < names.length || changes.has(`${talk}:${index}`); index++) {
    if (changes.has(`${talk}:${index}`)) names[index] = changes.get(`${talk}:${index}`);
  }
  return names;
}

/** A sentence starts with no space, closing mark or part of a character. */
const canCut = (at) => at > 0 && at < characters.length && !talks.has(at) &&
  characters[at - 1] !== "\u200d" && !/[\s\p{M}\p{Pe}\p{Pf}\u200d。、，．？！,.?!ﾞﾟ]/u.test(characters[at]);

/** `[seconds, estimated]` at which the text from `at` starts (side 0), or up to it ends (1). */
function timeAt(at, side) {
  const edgeIn = (table) => (side ? table.after(at - 1) : table.floor(at)) === at;
  const word = words.floor(at - side);
  const times = words.get(word);
  if (edgeIn(words) || times[0] === null) return [times[side], times[side + 2]];
  const own = pieces.get(pieces.floor(at - side))[side ? "end" : "start"];
  if (edgeIn(pieces) && own !== undefined) return [own, false];
  const share = (at - word) / (words.after(word) - word);
  return [Math.round(1000 * (times[0] + share * (times[1] - times[0]))) / 1000, true];
}

function piecesOf(from, to) {
  return [from, ...pieces.within(from + 1, to)].map((at) => {
    const { start, end, breaks, continues } = pieces.get(pieces.floor(at));
    const text = textOf(at, Math.min(pieces.after(at), to));
    const opening = pieces.has(at) ? { start, breaks, continues } : { continues: true };
    return { text, ...opening, end: pieces.after(at) <= to ? end : undefined };
  });
}

function recordOf(from) {
  const to = cuts.after(from);
  const { source, recording, timing } = talks.get(talks.floor(from));
  const [start, start_estimated] = timeAt(from, 0);
  // Of overlapping sentences that were joined, the last need not be the last to end.
  const ends = [to, ...firstCuts.within(from + 1, to)].map((at) => timeAt(at, 1));
  const [end, end_estimated] = ends.reduce((a, b) => (b[0] > a[0] ? b : a));
  return {
    text: textOf(from, to).trim(),
    start,
    end: end === null ? null : Math.max(start, end),
    speaker: speakersAt(from)[cuts.get(from)],
    score: doubts.get(to) ?? 1,
    source, recording, start_estimated, end_estimated, timing,
    doubts: doubts.within(from + 1, to).map((at) => [at - from, doubts.get(at)]),
    pieces: piecesOf(from, to),
  };
}

const jsonLines = () => cuts.offsets.map((at) => `${JSON.stringify(recordOf(at))}\n`);
