// Keys, clicks and the player.
const player = $("video");
const media = new Map(); // the address of each talk's file
const LEAD_IN = 2; // seconds
let playingTalk, playingRow;

function moveTo(at, block = "nearest") {
  if (!(at >= 0 && at < characters.length)) return;
  const before = cursor;
  cursor = at;
  drawAround(before);
  drawAround(at);
  if (block) rows.get(cuts.floor(at)).querySelector(".cursor, .caret")?.scrollIntoView({ block });
}

function moveBy(direction, byCharacter) {
  const stops = (at) => cuts.has(at) || firstCuts.has(at) || canCut(at) && (byCharacter || words.has(at));
  let at = cursor + direction;
  while (at > 0 && at < characters.length && !stops(at)) at += direction;
  moveTo(at);
}

/** Makes `done` steps count, and draws the one that was just made or undone with `show`. */
function setDone(done, step, show = moveTo) {
  if (!step) return;
  Object.assign(work, { done, saved: false });
  replay();
  store();
  const places = step.map(([at]) => at).filter((at) => typeof at === "number");
  if (places.length === 1) show(places[0]);
  else draw(0, characters.length);
  drawStatus();
}

function change(...step) {
  work.steps.splice(work.done, Infinity, step);
  setDone(work.steps.length, step, drawAround);
}

function toggle(at) {
  cursor = at;
  if (cuts.has(at)) return talks.has(at) || change([at, JOINED]);
  // Where the speaker changed at first, cutting again brings that back.
  const turn = firstCuts.has(at) && firstCuts.get(at) !== firstCuts.get(firstCuts.floor(at - 1));
  change([at, turn ? firstCuts.get(at) : cuts.get(cuts.floor(at))]);
}

function setSpeaker(name, everywhere) {
  const [at, talk, names] = [cuts.floor(cursor), talks.floor(cursor), speakersAt(cursor)];
  const known = names.indexOf(name);
  if (name === undefined || name === names[cuts.get(at)]) return;
  if (everywhere && cuts.get(at) && known < 0) return change([`${talk}:${cuts.get(at)}`, name]);
  const theirs = () => cuts.within(talk, talks.after(talk)).filter((o) => cuts.get(o) === cuts.get(at));
  const index = known < 0 ? names.length : known;
  const naming = known < 0 ? [[`${talk}:${index}`, name]] : [];
  change(...naming, ...(everywhere ? theirs() : [at]).map((place) => [place, index, SPEAKER_ONLY]));
}

function chooseSpeaker() {
  const choices = speakersAt(cursor).map((name, index) => {
    const button = index ? make("button", "", {}, make("kbd", "", {}, index), " ", name) : part("nobody");
    button.onclick = () => closeWith(name);
    return button;
  });
  $("#choices").replaceChildren(...choices.slice(1), choices[0]);
  $("#name").value = "";
  $("#everywhere").checked = false;
  $("#speakers").showModal();
  $("#name").focus();
}

function closeWith(name) {
  actions.close();
  setSpeaker(name, $("#everywhere").checked);
}

function play(leadIn = 0) {
  const [talk, [seconds]] = [talks.floor(cursor), timeAt(cursor, 0)];
  if (seconds === null) return;
  if (!media.has(talk)) return actions.open();
  if (player.src !== media.get(talk)) player.src = media.get(talk);
  playingTalk = talk;
  player.currentTime = Math.max(0, seconds - leadIn);
  player.play().catch(() => {}); // a file that cannot be played fires `error`
}

const actions = {
  next: () => moveTo(doubts.offsets[doubts.rank(cursor)] ?? doubts.offsets[0], "center"),
  previous: () => moveTo(doubts.floor(cursor - 1) ?? doubts.offsets.at(-1), "center"),
  accept() {
    if (doubts.has(cursor)) change([cursor, cuts.get(cursor) ?? JOINED]);
    actions.next();
  },
  undo: () => setDone(work.done - 1, work.steps[work.done - 1]),
  redo: () => setDone(work.done + 1, work.steps[work.done]),
  open: () => $("#media").click(),
  help: () => $("#help").showModal(),
  name() {
    const [typed, names] = [$("#name").value.trim(), speakersAt(cursor)];
    const numbered = /^[1-9１-９]$/.test(typed) && !names.includes(typed) && names[typed.normalize("NFKC")];
    closeWith(numbered || typed || undefined);
  },
  close() {
    $("dialog[open]").close();
    main.focus({ preventScroll: true });
  },
  save() {
    const name = (talks.get(0).source ?? "talk").split(/[\\/]/).at(-1);
    const download = `${name.replace(/(\.corrected)?\.[^.]*$/, "")}.corrected.jsonl`;
    const href = URL.createObjectURL(new Blob(jsonLines(), { type: "application/jsonl" }));
    Object.assign(document.createElement("a"), { href, download }).click();
    $("#saved code").textContent = `spacy-sbd split "${download}" --to minutes`;
    work.saved = true;
    store();
    drawStatus();
  },
};

const keys = {
  n: actions.next,
  p: actions.previous,
  y: actions.accept,
  o: actions.open,
  s: chooseSpeaker,
  r: () => play(LEAD_IN),
  "?": actions.help,
  " ": () => (player.paused ? play() : player.pause()),
  enter: () => toggle(cursor),
  backspace: () => toggle(cuts.floor(cursor)),
  arrowleft: (event) => moveBy(-1, event.shiftKey),
  arrowright: (event) => moveBy(1, event.shiftKey),
  arrowup: () => moveTo(cuts.floor(cursor - 1)),
  arrowdown: () => moveTo(cuts.after(cursor)),
  home: () => moveTo(0),
  end: () => moveTo(cuts.offsets.at(-1)),
  "ctrl+z": (event) => (event.shiftKey ? actions.redo() : actions.undo()),
  "ctrl+y": actions.redo,
  "ctrl+s": actions.save,
};
for (const digit of "123456789") keys[digit] = () => setSpeaker(speakersAt(cursor)[digit]);

function onKey(event) {
  const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
  if (event.isComposing || event.keyCode === 229 || event.altKey) return; // 229: Safari's IME
  const pressesControl = ["enter", " "].includes(key) && event.target.matches("button, input");
  let action = pressesControl || event.target === player ? null : keys[key];
  if ($("dialog[open]")) action = key === "enter" && event.target.matches("input") && actions.name;
  if (!action) return;
  event.preventDefault();
  if (!$("dialog[open]")) main.focus({ preventScroll: true });
  action(event);
}

function onClick(event) {
  const control = event.target.closest("[data-action], header input");
  if (control && event.detail) main.focus({ preventScroll: true }); // so that Enter cuts again
  if (control) return actions[control.dataset.action]?.();
  const place = event.target.closest(".row [data-at], .row");
  if (!place || (!event.shiftKey && !getSelection().isCollapsed)) return;
  const at = Number(place.dataset.at);
  moveTo(canCut(at) || firstCuts.has(at) ? at : cuts.floor(at), null);
  if (event.shiftKey || event.target.matches(".time")) play();
  else if (event.target.matches(".speaker")) chooseSpeaker();
  else if (place.matches(".gap")) toggle(at);
}

$("#media").onchange = ({ target }) => {
  if (!target.files.length) return;
  playingTalk = talks.floor(cursor);
  media.set(playingTalk, (player.src = URL.createObjectURL(target.files[0])));
  target.value = "";
};
player.onloadedmetadata = player.onerror = () => {
  player.hidden = $("#not-played").hidden = false;
  (player.error ? player : $("#not-played")).hidden = true;
  player.classList.toggle("audio", !player.videoWidth);
  if (player.error) media.delete(playingTalk);
};
player.ontimeupdate = () => {
  const started = (at) => (timeAt(at, 0)[0] ?? Infinity) <= player.currentTime + 0.01;
  playingRow?.classList.remove("playing");
  playingRow = rows.get(cuts.within(playingTalk, talks.after(playingTalk)).findLast(started));
  playingRow?.classList.add("playing");
};

restore();
store(); // to show at once if that fails
drawPage();
if (characters.length) {
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  main.onmousedown = (event) => event.shiftKey && event.preventDefault(); // it would select text
  addEventListener("beforeunload", (event) => stored || work.saved || event.preventDefault());
  // The same talk is open in another tab.
  addEventListener("storage", ({ key }) => {
    if (key !== STORE) return;
    restore();
    draw(0, characters.length);
    drawStatus();
  });
  main.focus({ preventScroll: true });
  const last = work.steps[work.done - 1]?.at(-1)[0];
  if (typeof last === "number") moveTo(last, "center");
}
