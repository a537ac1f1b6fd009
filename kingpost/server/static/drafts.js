// What has been typed and not sent is kept in this browser, for its reader, for a week.
import { all } from "./page.js";

const WEEK = 7 * 24 * 3600 * 1000;
const SHELF = "kingpost-draft:";
const TYPED = "form[method=post] :is(textarea, select, input:not([type=hidden], [type=password]))";

/** A card's drafts go by its key, whichever page it is on. Any other form's go by its address. */
const ownerOf = (node) => node.closest("[data-key]")?.dataset.key ?? actionOf(node.closest("form"));
const actionOf = (form) => form.getAttribute("action");
const placeOf = (owner) => `${SHELF}${document.body.dataset.reader}:${owner}`;
const nameOf = (control) => `${actionOf(control.form)} ${control.name}`;

// A browser may refuse to store anything. Drafts then last as long as the page.
const unstored = new Map();

function read(owner) {
  try {
    return unstored.get(owner) ?? JSON.parse(localStorage.getItem(placeOf(owner)))?.typed ?? {};
  } catch {
    return {};
  }
}

function write(owner, typed) {
  try {
    if (Object.keys(typed).length) {
      localStorage.setItem(placeOf(owner), JSON.stringify({ typed, at: Date.now() }));
    } else localStorage.removeItem(placeOf(owner));
    unstored.delete(owner);
  } catch {
    unstored.set(owner, typed);
  }
}

export const hasDraft = (key) => Object.keys(read(key)).length > 0;

export function keepDraft(control) {
  if (!control.matches(TYPED)) return;
  const typed = read(ownerOf(control));
  const first = control.querySelector("[selected]") ?? control.options?.[0];
  if (control.value === (first?.value ?? control.defaultValue)) delete typed[nameOf(control)];
  else typed[nameOf(control)] = control.value;
  write(ownerOf(control), typed);
}

/** Once a form is sent. One that decides its card takes the card's other drafts with it. */
export function dropDraft(form) {
  const isOthers = ([name]) => form.matches("[data-partly]") && !name.startsWith(`${actionOf(form)} `);
  write(ownerOf(form), Object.fromEntries(Object.entries(read(ownerOf(form))).filter(isOthers)));
}

const restored = new WeakSet();

export function restoreDrafts() {
  for (const control of all(TYPED).filter((each) => !restored.has(each))) {
    restored.add(control);
    const typed = read(ownerOf(control))[nameOf(control)];
    if (typed === undefined) continue;
    control.value = typed;
    control.closest("details")?.toggleAttribute("open", true);
  }
  // Someone else has decided the card, so it has no form to put the words back in.
  for (const unsent of all(".unsent")) {
    const text = Object.values(read(ownerOf(unsent))).join("\n\n");
    Object.assign(unsent, { hidden: !text }).querySelector("textarea").value = text;
  }
}

try {
  for (const place of Object.keys(localStorage).filter((each) => each.startsWith(SHELF))) {
    if (JSON.parse(localStorage[place]).at < Date.now() - WEEK) localStorage.removeItem(place);
  }
} catch {
  // Nothing was stored, so nothing has expired.
}
