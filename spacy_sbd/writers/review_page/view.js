// Draws the sentences. Rows are plain text, in blocks, until their block comes near the screen.
const $ = (selector) => document.querySelector(selector);
const main = $("main");
const ROWS_IN_BLOCK = 40;
const COLOURS = 6;
const rows = new Map(); // by the offset at which each starts
const blocks = new Table(
  [...talks.keys(), ...firstCuts.offsets.filter((_, index) => index % ROWS_IN_BLOCK === 0)]
    .map((at) => [at, make("section", "", { at })]),
);
const near = new Set();
let cursor = 0;

if (/^ja\b/i.test(navigator.language)) {
  document.documentElement.lang = "ja";
  for (const label of document.querySelectorAll("[data-ja]")) label.textContent = label.dataset.ja;
  for (const part of document.querySelectorAll("[data-ja-title]")) part.title = part.dataset.jaTitle;
}

function make(tag, className, dataset = {}, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  Object.assign(element.dataset, dataset);
  element.append(...children);
  return element;
}

function part(name, dataset = {}) {
  const element = $("#parts").querySelector(`.${name}`).cloneNode(true);
  Object.assign(element.dataset, dataset);
  return element;
}

function clock([seconds, estimated]) {
  if (seconds === null) return "";
  const pad = (number) => String(Math.floor(number)).padStart(2, "0");
  const hours = seconds < 3600 ? "" : `${Math.floor(seconds / 3600)}:`;
  return `${estimated ? "~" : ""}${hours}${pad((seconds / 60) % 60)}:${pad(seconds % 60)}`;
}

/** A gap, with what is known of it. The style draws the labels, so copied text has none. */
function gapAt(at, ends) {
  const gap = part(ends ? "join" : "gap", { at });
  if (clauses.has(at)) gap.append(make("i", `clause ${clauses.get(at)}`));
  if (pauses.has(at)) gap.append(make("i", "pause", { label: `${pauses.get(at).toFixed(1)}s` }));
  if (doubts.has(at)) {
    const label = `${Math.round(100 * doubts.get(at))}%`;
    gap.append(make("i", ends ? "doubt cut" : "doubt", { label }));
  }
  gap.classList.toggle("cursor", at === cursor);
  gap.classList.toggle("changed", cuts.has(at) !== firstCuts.has(at));
  return gap;
}

function* wordsOf(from, to) {
  // The word at the cursor is drawn by characters, so that it can be cut inside.
  const open = cursor >= from && cursor < to ? words.floor(cursor) : null;
  const isGap = (at) => firstCuts.has(at) || firstDoubts.has(at) ||
    (canCut(at) && (words.has(at) || words.floor(at) === open));
  if (cursor === from) yield make("i", "caret");
  for (let start = from, at = from + 1; at <= to; at++) {
    const marked = added.has(at) && cuts.has(at) === firstCuts.has(at);
    if (at < to && !isGap(at) && !marked && dropped.has(at) === dropped.has(start)) continue;
    yield make(dropped.has(start) ? "s" : "span", "word", { at: start }, textOf(start, at));
    if (marked) yield make("i", "added", { label: added.get(at) });
    if (at < to ? isGap(at) : at < characters.length && !talks.has(at)) yield gapAt(at, at === to);
    start = at;
  }
}

function drawRow(from) {
  const to = cuts.after(from);
  const row = rows.get(from);
  const current = cuts.floor(cursor) === from;
  const text = Object.assign(make("p", "text"), { lang: "ja" });
  row.classList.toggle("current", current);
  row.classList.toggle("doubtful", doubts.rank(to) > doubts.rank(from - 1));
  if (!current && !near.has(blocks.floor(from))) {
    text.append(textOf(from, to));
    return row.replaceChildren(text);
  }
  for (const element of wordsOf(from, to)) text.append(element);
  const [time, speaker] = [part("time"), part("speaker", { colour: cuts.get(from) % COLOURS })];
  time.append(clock(timeAt(from, 0)));
  speaker.append(speakersAt(from)[cuts.get(from)] ?? "");
  row.replaceChildren(time, speaker, text);
}

/** Brings the rows of the sentences that start from `start` up to `end` up to date. */
function draw(start, end) {
  for (const [at, row] of rows) {
    if (at >= start && at < end && !cuts.has(at)) {
      row.remove();
      rows.delete(at);
    }
  }
  for (const at of cuts.within(start, end)) {
    if (!rows.has(at)) {
      rows.set(at, make("div", "row", { at }));
      const before = cuts.floor(at - 1);
      if (before >= blocks.floor(at)) rows.get(before).after(rows.get(at));
      else blocks.get(blocks.floor(at)).prepend(rows.get(at));
    }
    drawRow(at);
  }
}

/** The rows on both sides of a place. */
const drawAround = (at) => draw(cuts.floor(cuts.floor(at) - 1) ?? 0, cuts.after(at));

function drawStatus() {
  const names = talks.offsets.flatMap(speakersAt).map((name) => name?.length ?? 1);
  main.style.setProperty("--name-length", Math.max(1, ...names));
  $("#sentences").textContent = cuts.size.toLocaleString();
  $("#doubts").textContent = doubts.size.toLocaleString();
  $("#unsaved").hidden = work.saved;
  $("#saved").hidden = !work.saved || !$("#saved code").textContent;
  $("#not-stored").hidden = stored;
  $("[data-action=undo]").disabled = !work.done;
  $("[data-action=redo]").disabled = work.done === work.steps.length;
}

function drawPage() {
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const at = Number(target.dataset.at);
      if (near.has(at) === isIntersecting) continue;
      near[isIntersecting ? "add" : "delete"](at);
      draw(at, blocks.after(at));
    }
  }, { rootMargin: "50% 0px" });
  for (const at of blocks.offsets) {
    const talk = talks.get(at);
    if (talk) main.append(make("hgroup", "", {}, make("h2", "", {}, talk.name), part(talk.timing)));
    watcher.observe(main.appendChild(blocks.get(at)));
  }
  near.add(0);
  draw(0, characters.length);
  drawStatus();
}
