// What makes the pages quick by keyboard: shortcuts, and a way past each long list.

import { focusableAfter, TAB_STOPS } from "./focus.js";

const LONG = 15; // tab stops

// Presses the control whose `aria-keyshortcuts` names a key.
export function pressShortcut(event) {
  if (!document.querySelector("[aria-keyshortcuts]")) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  // A key that is held down, or pressed before the next item is in view, must settle nothing.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("form[aria-busy]")) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("textarea")) control.focus();
  else control.click();
}

// Puts a button before each long list, which shows only when it has the focus.
export function addSkipButtons(root) {
  const lists = [...root.querySelectorAll("main :is(ul, ol, table, .scroll, .chips)")];
  const long = lists.filter((list) => list.querySelectorAll(TAB_STOPS).length > LONG);
  for (const list of long.filter((each) => !long.some((outer) => outer !== each && outer.contains(each)))) {
    const button = Object.assign(root.createElement("button"), { type: "button", className: "skip-list" });
    button.textContent = "Skip this list";
    button.dataset.key = "skip-list";
    list.before(button);
  }
}

export const skipList = (button) => focusableAfter(button.nextElementSibling).focus();
