// The pages work without this. It keeps them up to date, draws the plan's arrows, shows a refusal
// beside its form, and adds keys.
"use strict";

const main = document.getElementById("main");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Make `now` like `next`, keeping the focus, what is unfolded and what has been typed. */
function patch(now, next) {
  if (now.nodeType !== Node.ELEMENT_NODE) {
    if (now.nodeValue !== next.nodeValue) now.nodeValue = next.nodeValue;
    return;
  }
  if (now.matches("form, [data-own]")) return;
  for (const name of new Set([...now.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (name === "open" || value === now.getAttribute(name)) continue;
    if (value === null) now.removeAttribute(name);
    else now.setAttribute(name, value);
  }
  if (now.matches("[data-steady]")) patchCards(now, next);
  else patchChildren(now, next);
}

const keyOf = (node) => [node.nodeName, node.id, node.getAttribute?.("action")].join(" ");

function patchChildren(now, next) {
  const spare = new Map();
  for (const child of [...now.childNodes].reverse()) {
    const key = keyOf(child);
    if (!spare.has(key)) spare.set(key, []);
    spare.get(key).push(child);
  }
  const wanted = [...next.childNodes].map((child) => {
    const kept = spare.get(keyOf(child))?.pop();
    if (kept) patch(kept, child);
    return kept ?? child;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  // Elements are not moved for the sake of white space, since moving one takes its focus away.
  let last = null;
  for (const child of wanted) {
    const inOrder = last?.compareDocumentPosition(child) & Node.DOCUMENT_POSITION_FOLLOWING;
    const stays = child.parentNode === now && child instanceof Element && (!last || inOrder);
    if (!stays) now.insertBefore(child, last ? last.nextSibling : now.firstChild);
    last = child;
  }
}

/** A card never moves, so that a click meant for one request cannot land on another. */
function patchCards(now, next) {
  const fresh = new Map([...next.children].map((card) => [card.id, card]));
  for (const card of now.children) {
    if (fresh.has(card.id)) patch(card, fresh.get(card.id));
    else {
      card.classList.add("gone");
      for (const actions of all(".actions", card)) actions.inert = true;
    }
    fresh.delete(card.id);
  }
  now.append(...fresh.values());
}

async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Seen": main.dataset.state ?? "" } });
  if (response.status === 401) return location.reload();
  if (!response.ok) throw new Error(response.statusText);
  if (response.status === 204) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const id of ["main", "nav"]) patch(document.getElementById(id), page.getElementById(id));
  document.title = page.title;
  decorate();
}

async function keepFresh() {
  while (main.dataset.every) {
    await new Promise((done) => setTimeout(done, main.dataset.every * 1000));
    // A hidden inbox goes on, so that the count in its tab does.
    if (document.hidden && !document.querySelector("[data-steady]")) continue;
    const offline = document.getElementById("offline");
    offline.hidden = await refresh().then(() => true, () => false);
  }
}

function drawArrows() {
  const plan = document.querySelector(".plan");
  if (!plan) return;
  const origin = plan.getBoundingClientRect();
  const downward = getComputedStyle(plan).flexDirection === "column";
  const point = (along, across) => (downward ? `${across} ${along}` : `${along} ${across}`);
  const place = (node) => {
    const box = node.getBoundingClientRect();
    const [x, y] = [box.left - origin.left, box.top - origin.top];
    return downward
      ? { start: y, end: y + box.height, across: x + box.width / 2 }
      : { start: x, end: x + box.width, across: y + box.height / 2 };
  };
  let d = "";
  for (const node of all("[data-from]", plan)) {
    const to = place(node);
    const passes = node.matches(".gap");
    const tip = to.start - (passes ? 0 : 3);
    const bend = tip - (passes ? 0 : 6);
    for (const id of node.dataset.from.split(" ").filter(Boolean)) {
      const from = place(document.getElementById(id));
      const middle = (from.end + bend) / 2;
      d += `M${point(from.end, from.across)}C${point(middle, from.across)} `;
      d += `${point(middle, to.across)} ${point(bend, to.across)}`;
      d += `L${point(passes ? to.end : tip, to.across)}`;
      if (!passes) {
        d += `M${point(tip - 4, to.across - 4)}L${point(tip, to.across)} `;
        d += point(tip - 4, to.across + 4);
      }
    }
  }
  const arrows = plan.querySelector(".arrows");
  const path = document.createElementNS(arrows.namespaceURI, "path");
  path.setAttribute("d", d);
  arrows.replaceChildren(path);
}

function decorate() {
  drawArrows();
  for (const time of all("time")) time.title = new Date(time.dateTime).toLocaleString();
}

async function send(form, button) {
  const response = await fetch(button?.getAttribute("formaction") ?? form.getAttribute("action"), {
    method: "POST",
    headers: { Accept: "application/json" },
    body: new URLSearchParams(new FormData(form)),
  });
  if (response.status === 401) return { detail: "You are signed out. Reload the page." };
  return response.json();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.ariaBusy = "true";
  const lost = { detail: "The server did not answer. Reload the page to see whether it was done." };
  const answer = await send(form, event.submitter).catch(() => lost);
  if (answer.next) return location.assign(answer.next);
  form.ariaBusy = null;
  const refusal = form.querySelector(".refusal") ?? form.appendChild(document.createElement("p"));
  Object.assign(refusal, { className: "refusal text", role: "alert", textContent: answer.detail });
});

// The second click of a double click would land on whichever request comes next.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".actions button")) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const search = document.querySelector("[type=search]");
  const stops = all("[data-stop]");
  const at = stops.indexOf(event.target.closest("[data-stop]"));
  const target = { "/": search, j: stops[at + 1], k: stops[at - 1] }[event.key];
  if (!target) return;
  event.preventDefault();
  target.focus();
});

// Word of what a form did is not repeated when the page is reloaded.
if (document.getElementById("notice")) {
  const here = new URL(location);
  for (const name of ["did", "run"]) here.searchParams.delete(name);
  history.replaceState(null, "", here);
}
addEventListener("resize", drawArrows);
addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = null)));
decorate();
keepFresh();
