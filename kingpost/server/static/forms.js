// Sending a form without leaving the page, and showing a refusal beside its field.
import { dropDraft, keepDraft } from "./drafts.js";
import { all, load } from "./page.js";

const words = document.body.dataset;

async function post(form, button, body) {
  const response = await fetch(button?.getAttribute("formaction") ?? form.getAttribute("action"), {
    method: "POST",
    headers: { Accept: "application/json" },
    body,
  });
  if (response.status === 401) return { detail: words.signedOut };
  return { status: response.status, ...(await response.json()) };
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form));
  const answer = await post(form, button, body);
  if (answer.status !== 403) return answer;
  // Signing in again, in another tab, changes the key that forms must carry.
  const page = await load(location.href);
  const key = page.querySelector("[name=csrf]").value;
  if (key === body.get("csrf") || page.body.dataset.reader !== words.reader) return answer;
  body.set("csrf", key);
  return post(form, button, body);
}

function clearRefusal(form) {
  for (const refusal of all(".refusal", form)) refusal.remove();
  for (const control of all("[aria-invalid]", form)) control.ariaInvalid = null;
}

let refusals = 0;

function refuse(form, { detail, field }) {
  const control = all("[name]", form).find((each) => each.name === field);
  const refusal = Object.assign(document.createElement("p"), { id: `refusal-${++refusals}` });
  Object.assign(refusal, { className: "refusal text", role: "alert", textContent: detail });
  (control?.parentNode ?? form).append(refusal);
  if (control) {
    control.ariaInvalid = "true";
    control.setAttribute("aria-errormessage", refusal.id);
    control.focus();
  }
  refusal.scrollIntoView({ block: "nearest" });
}

/** `refresh` brings a card up to date after one of its forms was sent. */
export function handleForms(refresh) {
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (form.getAttribute("method") !== "post") return;
    event.preventDefault();
    const card = form.closest("[data-source]");
    const isBusy = form.ariaBusy || card?.matches("[data-frozen], :has([aria-busy])");
    if (isBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
    form.ariaBusy = "true";
    const answer = await send(form, event.submitter).catch(() => ({ detail: words.lost }));
    clearRefusal(form);
    if (!answer.next) refuse(form, answer);
    else dropDraft(form);
    if (answer.next && !card) return location.assign(answer.next);
    if (answer.next && form.matches("[data-partly]")) {
      form.reset();
      form.closest("details")?.removeAttribute("open");
    }
    if (card && !answer.field && answer.status) await refresh(card, Boolean(answer.next));
    form.ariaBusy = null;
  });
  addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = null)));
}

// The first tap of two may put another button under the finger: by opening a card, or unfolding
// a form. So a tap in the place of the last one, soon after it, presses nothing that acts.
const SAME_TAP = { milliseconds: 1500, pixels: 40 };
let lastTap = null;

document.addEventListener("click", (event) => {
  if (!event.detail) return; // a key pressed it
  const { timeStamp, clientX: x, clientY: y } = event;
  const isSecond =
    lastTap &&
    timeStamp - lastTap.timeStamp < SAME_TAP.milliseconds &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < SAME_TAP.pixels;
  if (isSecond && event.target.closest("form[method=post] button, .outcome a")) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else lastTap = { timeStamp, x, y };
}, { capture: true });

document.addEventListener("input", (event) => {
  if (event.target.matches("textarea, input:not([type=checkbox])")) lastTap = null;
  keepDraft(event.target);
});

/** The button for Ctrl+Enter: that of the form which has the focus, or of the card that has. */
function mainButton(focused) {
  const form = focused.closest("form[method=post]");
  if (form) return focused.matches("button") ? focused : form.querySelector("button");
  if (!focused.matches("[data-source]")) return null;
  const unfolded = focused.querySelector(".actions details[open] button");
  return unfolded ?? focused.querySelector(".actions .primary, form > .primary");
}

let lastChord = {};

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const card = event.target.closest("[data-source]");
  // A key that is held down presses once, and Enter in a card's field is not a decision.
  if (card && event.target.matches(event.repeat ? "button, input" : "input")) event.preventDefault();
  const button = (event.ctrlKey || event.metaKey) && !event.repeat && mainButton(event.target);
  if (!button || button.disabled || !button.checkVisibility()) return;
  event.preventDefault();
  // After a write the card is still open, and the same keys again would close it.
  const isSecond = event.timeStamp - lastChord.at < SAME_TAP.milliseconds;
  if (isSecond && card === lastChord.card && button !== lastChord.button) return;
  lastChord = { at: event.timeStamp, card, button };
  button.form.requestSubmit(button);
});
