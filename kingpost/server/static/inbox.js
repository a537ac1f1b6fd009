// The inbox: opening cards beside the list, and keeping both fresh without losing the place.
import { hasDraft } from "./drafts.js";
import { all, load, loadPane, main, online, patch, patchFrame, pause } from "./page.js";

const [list, rows, opened] = ["list", "rows", "opened"].map((id) => document.getElementById(id));
const [scroller, pane] = [".scroller", ".pane"].map((selector) => document.querySelector(selector));
const shown = () => opened.querySelector("[data-source]");
const rowOf = (key) => [...rows.children].find((row) => row.dataset.key === key);
const ticks = (state = "") => all(`li:not([data-settled], [data-drafted]) [name=pick]${state}`, rows);

let current = shown()?.dataset.key;
/** Counts what the reader does, so that an answer to an older question is dropped. */
let turn = 0;
let isOpening = false;
/** What was typed after `e` while the card was still on its way. */
let typedAhead = null;
let pointedAt = -Infinity;
let decorate;

function address(changes) {
  const next = new URL(location);
  next.searchParams.delete("tapped");
  for (const [name, values] of Object.entries(changes)) {
    next.searchParams.delete(name);
    for (const value of [values].flat()) next.searchParams.append(name, value);
  }
  return next;
}

function mark() {
  const card = shown();
  if (card?.matches(".request")) {
    rowOf(current)?.toggleAttribute("data-settled", !card.matches("[data-waiting]"));
  }
  const stop = rowOf(current) ?? rows.firstElementChild;
  for (const row of rows.children) {
    const isCurrent = row.dataset.key === current;
    const link = row.querySelector("a");
    row.toggleAttribute("data-drafted", hasDraft(row.dataset.key));
    link.ariaCurrent = isCurrent ? "true" : null;
    // The list is one stop for Tab, and the arrows go through it.
    link.tabIndex = row === stop ? 0 : -1;
  }
  // What was edited, or is decided, cannot be decided among others as it first stood.
  for (const box of all("li:is([data-settled], [data-drafted]) :checked", rows)) box.checked = false;
  document.getElementById("ticked")?.replaceChildren(ticks(":checked").length);
  decorate();
}

/** Show a card, or the summary of several. */
async function open(changes, { quietly = false } = {}) {
  const mine = ++turn;
  const next = address({ open: [], pick: [], ...changes });
  current = changes.open;
  typedAhead = null;
  isOpening = opened.inert = true;
  mark();
  rowOf(current)?.scrollIntoView({ block: "nearest" });
  try {
    const page = await loadPane(next);
    if (mine !== turn) return;
    opened.replaceChildren(...page.getElementById("opened").childNodes);
  } finally {
    if (mine === turn) isOpening = opened.inert = false;
  }
  pane.scrollTop = 0;
  mark();
  if (quietly) return;
  history[main.matches(".reading") ? "replaceState" : "pushState"](null, "", next);
  main.classList.add("reading");
  opened.firstElementChild?.focus({ preventScroll: true });
  if (typedAhead !== null) edit();
}

function backToList() {
  main.classList.remove("reading");
  (rowOf(current) ?? rows.firstElementChild)?.querySelector("a").focus();
}

async function step(by) {
  // On a phone the first card is chosen, and not yet on the screen.
  if (current && !pane.checkVisibility()) return open({ open: current });
  const beyond = () => {
    const order = by > 0 ? [...rows.children] : [...rows.children].reverse();
    const waiting = (row) => !row.matches("[data-settled]");
    return order.slice(order.indexOf(rowOf(current)) + 1).find(waiting);
  };
  if (by > 0 && !beyond()) await showMore();
  const isDone = !shown()?.matches("[data-waiting]");
  const row = beyond() ?? (isDone && rows.querySelector("li:not([data-settled])"));
  if (row) return open({ open: row.dataset.key });
  if (!isDone) return;
  history.replaceState(null, "", address({ open: [], pick: [] }));
  current = undefined;
  opened.replaceChildren();
  await refresh();
  backToList();
}

async function showMore() {
  const more = document.querySelector("[data-rows]")?.dataset.rows;
  if (more) history.replaceState(null, "", address({ rows: more }));
  pointedAt = -Infinity;
  await refresh();
}

/** The open row and the ticked ones stay, and what is in view stays where it is on the screen. */
function patchRows(fresh) {
  const isInFresh = (row) => fresh.ownerDocument.getElementById(row.id);
  let before = null;
  for (const row of rows.children) {
    const isHeld = row.dataset.key === current || row.matches(":has(:checked)");
    if (isInFresh(row)) before = isInFresh(row);
    else if (isHeld) {
      const copy = row.cloneNode(true);
      if (before) before.after(copy);
      else fresh.prepend(copy);
      before = copy;
    }
  }
  const inView = (row) => row.offsetTop >= scroller.scrollTop && isInFresh(row);
  const anchor = scroller.scrollTop > 0 && [...rows.children].find(inView);
  const top = anchor && anchor.offsetTop - scroller.scrollTop;
  const focused = document.activeElement;
  patch(rows, fresh);
  if (anchor) scroller.scrollTop = anchor.offsetTop - top;
  if (rows.contains(focused)) focused.focus({ preventScroll: true });
}

async function refresh() {
  const mine = turn;
  const page = await load(address({ open: current ?? [], pick: [] }));
  if (mine !== turn || isOpening) return;
  patchFrame(page, ["views", "rest"]);
  if (performance.now() - pointedAt > 1500) patchRows(page.getElementById("rows"));
  if (current) patch(opened, page.getElementById("opened"));
  else if (!shown() && rows.firstElementChild) {
    return open({ open: rows.firstElementChild.dataset.key }, { quietly: true });
  }
  mark();
}

/** After one of the pane's forms was sent. */
export function afterSending(card, isDone) {
  if (!card.isConnected) return;
  if (!isOpening) turn += 1;
  if (isDone && card.matches(".picked")) {
    for (const box of ticks(":checked")) box.closest("li").toggleAttribute("data-settled", true);
  }
  mark();
}

const openTicked = () => open({ pick: ticks(":checked").map((box) => box.value) });

function limitTicks() {
  for (const box of ticks(":checked").slice(list.dataset.most)) box.checked = false;
  mark();
}

function onClick(event) {
  const target = event.target.closest("[data-open], [data-step], [data-rows], .back, #all");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (target.dataset.open) online(open({ open: target.dataset.open }));
  else if (target.dataset.step) online(step(Number(target.dataset.step)));
  else if (target.dataset.rows) online(showMore());
  else if (target.id === "all") {
    for (const box of ticks()) box.checked = true;
    limitTicks();
  } else leaveCard();
}

function leaveCard() {
  history.replaceState(null, "", address({ open: [], pick: [] }));
  backToList();
}

function edit() {
  const early = typedAhead ?? "";
  typedAhead = isOpening ? early : null;
  if (isOpening) return;
  const field = ".actions :is(textarea, select, input:not([type=hidden]))";
  const control = shown()?.querySelector(`[data-waiting] ${field}`);
  control?.closest("details")?.toggleAttribute("open", true);
  control?.focus();
  control?.setSelectionRange?.(control.value.length, control.value.length);
  if (early && control?.matches("textarea")) {
    control.value += early;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
    if (event.key === "Escape") shown()?.focus({ preventScroll: true });
    return;
  }
  if (isOpening && typedAhead !== null) {
    if (event.key === "Backspace") typedAhead = typedAhead.slice(0, -1);
    else typedAhead += event.key === "Enter" ? "\n" : event.key.length === 1 ? event.key : "";
    return event.preventDefault();
  }
  const row = event.target.closest("#rows li");
  const act = {
    j: () => online(step(1)),
    k: () => online(step(-1)),
    e: edit,
    x: () => (row ?? rowOf(current))?.querySelector("[name=pick]")?.click(),
    b: () => ticks(":checked").length && online(openTicked()),
    Escape: leaveCard,
    ArrowDown: row && (() => row.nextElementSibling?.querySelector("a").focus()),
    ArrowUp: row && (() => row.previousElementSibling?.querySelector("a").focus()),
  }[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

export async function runInbox(decorating) {
  decorate = decorating;
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  list.addEventListener("submit", (event) => (event.preventDefault(), online(openTicked())));
  list.addEventListener("change", limitTicks);
  for (const kind of ["pointermove", "pointerdown"]) {
    rows.addEventListener(kind, () => (pointedAt = performance.now()));
  }
  opened.addEventListener("input", () => {
    // So that a reload comes back to the card that is being typed in.
    const isNamed = new URL(location).searchParams.has("open");
    if (current && !isNamed) history.replaceState(null, "", address({ open: current }));
    main.classList.add("reading");
    if (rowOf(current)) setTimeout(mark);
  });
  addEventListener("popstate", () => {
    const key = new URL(location).searchParams.get("open");
    main.classList.toggle("reading", Boolean(key));
    if (key) online(open({ open: key }));
  });
  mark();
  rowOf(current)?.scrollIntoView({ block: "center" });
  if (main.matches(".reading")) shown()?.focus({ preventScroll: true });
  // A hidden tab goes on, so that the count in its title does.
  for (;;) {
    await pause(document.hidden ? 20 : 3);
    await online(refresh());
  }
}
