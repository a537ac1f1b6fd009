// The pages work without this. It keeps them up to date, sends forms in place, and adds keys.
import { restoreDrafts } from "./drafts.js";
import { handleForms } from "./forms.js";
import { all, load, loadPane, main, online, patch, patchFrame, pause } from "./page.js";
import { drawArrows } from "./plan.js";

const inbox = main.matches(".inbox") && (await import("./inbox.js"));
const watched = new WeakSet();

function decorate() {
  drawArrows();
  restoreDrafts();
  for (const time of all("time:not([title])")) time.title = new Date(time.dateTime).toLocaleString();
  for (const card of all("[data-source]:has([data-busy])")) if (!watched.has(card)) watch(card);
}

async function refreshCard(card) {
  const fresh = (await loadPane(card.dataset.source)).getElementById(card.id);
  // The way on to the next card belongs to the inbox.
  if (fresh && !inbox) fresh.querySelector("[data-step]")?.remove();
  if (fresh) patch(card, fresh);
  decorate();
}

/** Follow a decision until it is known what came of it. */
async function watch(card) {
  watched.add(card);
  for (let seconds = 0.15; card.isConnected && card.querySelector("[data-busy]"); seconds *= 1.5) {
    await pause(Math.min(seconds, 3));
    await online(refreshCard(card));
  }
  watched.delete(card);
}

async function refresh() {
  const page = await load(location.href, { "X-Seen": main.dataset.state ?? "" });
  if (!page) return;
  const cards = document.querySelector("[data-steady]");
  const left = all(".request[data-waiting]").filter((card) => !page.getElementById(card.id));
  if (cards && !page.getElementById(cards.id)) {
    const above = page.getElementById(cards.previousElementSibling.id);
    (above ?? page.querySelector(".title")).after(cards.cloneNode());
  }
  patchFrame(page, ["main"]);
  decorate();
  await Promise.all(left.map(refreshCard));
}

async function keepFresh() {
  while (main.dataset.every) {
    await pause(main.dataset.every);
    if (!document.hidden) await online(refresh());
  }
}

function onKey(event) {
  const typing = event.target.matches("input, textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const search = document.querySelector("[type=search]");
  const stops = all("[data-stop]");
  const at = stops.indexOf(event.target.closest("[data-stop]"));
  const target = { "/": search, j: stops[at + 1], k: stops[at - 1] }[event.key];
  if (!target) return;
  event.preventDefault();
  target.focus();
}

// Word of what a form did is not repeated when the page is reloaded.
if (document.getElementById("notice")) {
  const here = new URL(location);
  here.searchParams.delete("did");
  history.replaceState(null, "", here);
}
handleForms(async (card, isDone) => {
  if (inbox) inbox.afterSending(card, false);
  await online(refreshCard(card));
  if (inbox) inbox.afterSending(card, isDone);
  if (!isDone || !card.isConnected) return;
  const outcome = card.querySelector(".outcome:has(.note)");
  (outcome ?? card).focus({ preventScroll: true });
  if (!outcome) all(".written", card).at(-1)?.scrollIntoView({ block: "nearest" });
});
addEventListener("resize", drawArrows);
if (inbox) inbox.runInbox(decorate);
else {
  document.addEventListener("keydown", onKey);
  decorate();
  keepFresh();
}
