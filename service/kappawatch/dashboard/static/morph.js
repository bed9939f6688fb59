// Makes a part of the page equal to a fresh copy of it.

const keyOf = (node) => `${node.nodeName} ${node.id || node.dataset?.key || node.getAttribute?.("action") || ""}`;

// Changes only what differs, so that scroll, focus, open sections and typed text all stay.
export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  if (old.matches("form[data-touched]")) return;
  if (!old.matches("details")) {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const spare = new Map();
  for (const child of old.childNodes) {
    if (!spare.has(keyOf(child))) spare.set(keyOf(child), []);
    spare.get(keyOf(child)).push(child);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const match = spare.get(keyOf(child))?.shift();
    if (match) morph(match, child);
    return match ?? child;
  });
  for (const left of [...spare.values()].flat()) left.remove();
  arrange(old, wanted);
}

// Moving a node takes its focus and scroll away, so the others move around the one in use. Blank text goes where it must.
function arrange(parent, wanted) {
  const stays = (node) => node.contains(document.activeElement);
  let next = parent.firstChild;
  for (const node of wanted) {
    while (next && next !== node && (next.nodeType === Node.TEXT_NODE || (stays(node) && node.parentNode === parent))) {
      const passed = next;
      next = next.nextSibling;
      passed.remove();
    }
    if (next === node) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}
