// Keeps the focus where its user was, when the page changes or is loaded again under it.

export const TAB_STOPS = ":is(a[href], button, input, select, textarea, summary, [tabindex]):not([type=hidden], [tabindex='-1'], :disabled)";
const SUBMITTED = "kappawatch-focus";

function holdingFocus(element) {
  if (!element.matches(TAB_STOPS)) element.tabIndex = -1;
  return element;
}

// Returns the first control after an element, or else the last thing in it.
export function focusableAfter(element) {
  const follows = (other) => element.compareDocumentPosition(other) === Node.DOCUMENT_POSITION_FOLLOWING;
  const inView = [...document.querySelectorAll(TAB_STOPS)].filter((each) => each.checkVisibility());
  return inView.find(follows) ?? inView.at(-1);
}

// Notes where the focus is. Returns a function that puts it back, or on whatever has taken that place.
export function noteFocus() {
  const places = [];
  for (let node = document.activeElement; node?.closest("#page") && node.parentElement; node = node.parentElement) {
    places.push({ node, parent: node.parentElement, index: [...node.parentElement.children].indexOf(node) });
  }
  return () => {
    if (!places.length || (document.activeElement !== document.body && document.activeElement.isConnected)) return;
    const { node, parent, index } = places.find((place) => place.parent.isConnected);
    const successor = node.isConnected ? node : (parent.children[index] ?? parent.lastElementChild ?? parent);
    // Only the lone button of a form is safe to land on: in a new item of the queue, Enter would settle it unseen.
    const controls = successor.matches("form") ? successor.querySelectorAll(TAB_STOPS) : [];
    holdingFocus(controls.length === 1 ? controls[0] : successor).focus({ preventScroll: true });
  };
}

// A form that is sent by GET loads the page again, so its control in use is noted for that page.
export function noteFocusForReload(form) {
  if (new URL(form.action).pathname !== location.pathname) return;
  const place = [[...document.forms].indexOf(form), [...form.elements].indexOf(document.activeElement)];
  sessionStorage.setItem(SUBMITTED, JSON.stringify(place));
}

export function restoreFocusAfterReload() {
  const [form, control] = JSON.parse(sessionStorage.getItem(SUBMITTED)) ?? [];
  sessionStorage.removeItem(SUBMITTED);
  document.forms[form]?.elements[control]?.focus();
}
