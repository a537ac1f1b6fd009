// Fetching a page again, and bringing the one on the screen up to date with it.

export const main = document.getElementById("main");
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const pause = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));

/** The attributes that the reader or the script sets, and the server never does. */
const OWN = ["open", "aria-busy", "aria-invalid", "aria-errormessage", "data-drafted", "data-settled"];

/** A page or a part of one, or null if it has not changed. */
export async function load(address, headers = {}) {
  const response = await fetch(address, { headers });
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error(response.statusText);
  if (response.status === 204) return null;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A new sign-in may be another person's, who must not inherit this one's half-filled forms.
  const { reader } = page.body.dataset;
  if (reader && reader !== document.body.dataset.reader) location.reload();
  return page;
}

export const loadPane = (address) => load(address, { "X-Part": "pane" });

/** Say whether `work` reached the server. */
export async function online(work) {
  const reached = await work.then(() => true, () => false);
  document.getElementById("offline").hidden = reached;
}

export function patchFrame(page, ids) {
  for (const id of ["nav", ...ids]) patch(document.getElementById(id), page.getElementById(id));
  document.title = page.title;
}

/** Make `now` like `next`, keeping the focus, what is unfolded and what has been typed. */
export function patch(now, next) {
  if (now.nodeType !== Node.ELEMENT_NODE) {
    if (now.nodeValue !== next.nodeValue) now.nodeValue = next.nodeValue;
    return;
  }
  if (now.matches("[data-own]")) return;
  const stays = now.matches(".request:is([data-waiting], [data-frozen])");
  if (stays && !next.matches("[data-waiting]")) return freeze(now, next);
  for (const name of new Set([...now.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (OWN.includes(name) || value === now.getAttribute(name)) continue;
    if (value === null) now.removeAttribute(name);
    else now.setAttribute(name, value);
  }
  if (now.matches("[data-steady]")) patchCards(now, next);
  else patchChildren(now, next);
}

/** A decided card keeps its size and all that was typed in it, and gains its outcome. */
function freeze(card, next) {
  card.toggleAttribute("data-waiting", false);
  card.toggleAttribute("data-frozen", true);
  for (const control of all("form :is(button, select)", card)) control.disabled = true;
  for (const control of all("form :is(input, textarea)", card)) control.readOnly = true;
  for (const part of [".outcome", ".signatures", ".lead .sum"]) {
    const [shown, fresh] = [card, next].map((each) => each.querySelector(part));
    if (shown && fresh) patch(shown, fresh);
  }
}

const keyOf = (node) =>
  [node.nodeName, ...["id", "action", "name"].map((name) => node.getAttribute?.(name))].join(" ");

function patchChildren(now, next) {
  const spare = new Map();
  for (const child of [...now.childNodes].reverse()) {
    if (child.matches?.(".refusal")) continue;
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
  // Nothing is moved without need, since that takes away the focus, the caret or a selection.
  let last = null;
  for (const child of wanted) {
    const inOrder = last?.compareDocumentPosition(child) & Node.DOCUMENT_POSITION_FOLLOWING;
    const isPlaced = child instanceof Element ? !last || inOrder : child.previousSibling === last;
    const stays = child.parentNode === now && isPlaced;
    if (!stays) now.insertBefore(child, last ? last.nextSibling : now.firstChild);
    last = child;
  }
}

/** A card never moves or leaves, so that a tap meant for one request cannot land on another. */
function patchCards(now, next) {
  for (const card of [...next.children]) {
    const shown = document.getElementById(card.id);
    if (shown) patch(shown, card);
    else now.append(card);
  }
}
