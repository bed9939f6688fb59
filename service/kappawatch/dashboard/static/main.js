// Starts the page's script. Every page also works without it.

import { noteFocusForReload, restoreFocusAfterReload } from "./focus.js";
import { pressShortcut, skipList } from "./keys.js";
import { complete, poll, POLL_MS } from "./live.js";
import { close, copySecret, showNotices } from "./notices.js";
import { revealRefusal, send } from "./sending.js";

// Fills in a new project's short name from its title, until someone types their own.
function suggestShortName({ target }) {
  const field = target.form?.querySelector("[data-follows]");
  if (!field || target.name !== field.dataset.follows) return;
  const isTyped = field.value !== "" && field.value !== field.dataset.suggested;
  if (isTyped) return;
  const letters = target.value.toLowerCase().normalize("NFKD").replace(/\p{Mark}/gu, "");
  field.value = (letters.match(/[a-z0-9]+/g) ?? []).join("-").slice(0, field.maxLength);
  field.dataset.suggested = field.value;
}

function isEdited(control) {
  if (control.matches("select")) return control.selectedIndex !== Math.max(0, [...control.options].findLastIndex((option) => option.defaultSelected));
  if (control.matches("[type=checkbox], [type=radio]")) return control.checked !== control.defaultChecked;
  return control.value !== control.defaultValue;
}

// A page is in view before its script has loaded. What was entered meanwhile gets its events now.
function replayEarlyEdits() {
  const edited = [...document.querySelectorAll("form :is(select:has(option), input, textarea)")].filter(isEdited);
  for (const type of ["input", "change"]) {
    for (const control of edited) control.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return noteFocusForReload(event.target);
  event.preventDefault();
  send(event.target, event.submitter);
});
// A form that is being sent must take its fresh copy, so `send` looks after what is entered meanwhile.
document.addEventListener("input", ({ target: { form } }) => form && !form.ariaBusy && (form.dataset.touched = ""));
document.addEventListener("input", suggestShortName);
document.addEventListener("change", ({ target }) => target.form?.matches("[data-sends-changes]") && target.form.requestSubmit());
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-closes]")) close(target.closest(".notice"));
  if (target.matches("[data-copies]")) copySecret(target);
  if (target.matches(".skip-list")) skipList(target);
});
document.addEventListener("keydown", pressShortcut);
// Going back may restore a page whose form was still under way.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

complete(document);
restoreFocusAfterReload();
showNotices(document);
revealRefusal();
replayEarlyEdits();
setTimeout(poll, POLL_MS);
