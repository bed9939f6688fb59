// Keeps the page up to date and sends forms without leaving it. Every page also works without this.

const POLL_MS = 2000;
const HEADERS = { "Kappawatch-Script": "1" };
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const relative = new Intl.RelativeTimeFormat("en");
const byId = (id) => document.getElementById(id);
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
let latestRefresh = 0;

function showTimes(root) {
  for (const element of root.querySelectorAll("time")) {
    const time = new Date(element.dateTime);
    const seconds = (time - Date.now()) / 1000;
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size * 0.99) ?? [];
    let text = unit ? relative.format(Math.round(seconds / size), unit) : seconds > 5 ? "in a moment" : "just now";
    if (Math.abs(seconds) > 31 * 86400) text = time.toLocaleDateString("en-GB", { dateStyle: "medium" });
    if (element.textContent !== text) element.textContent = text;
    element.title = time.toLocaleString();
  }
}

const keyOf = (node) => `${node.nodeName} ${node.id || node.dataset?.key || node.getAttribute?.("action") || ""}`;

// Changes only what differs, so that scroll, focus, open sections and typed text all stay.
function morph(old, fresh) {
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

// `reply` is a redirect if the server has only named a place to go, as when the session has ended.
function leaves(reply) {
  if (reply.status === 204) location.reload();
  return reply.status === 204;
}

async function refresh({ afterForm } = {}) {
  const mine = ++latestRefresh;
  const reply = await fetch(location.href, { headers: afterForm ? HEADERS : { ...HEADERS, "Kappawatch-Refresh": "1" } });
  if (leaves(reply) || reply.status === 429) return;
  if (reply.status >= 500) throw new Error(reply.statusText);
  const fresh = parse(await reply.text());
  if (afterForm) showNotices(fresh);
  if (mine !== latestRefresh) return;
  showTimes(fresh);
  const field = document.activeElement;
  const before = field.getBoundingClientRect().top;
  morph(byId("page"), fresh.getElementById("page"));
  // The browser holds the top of the view still, which lets new rows push away the field in use.
  if (field.form && field.isConnected && before > 0 && before < innerHeight) {
    scrollBy(0, field.getBoundingClientRect().top - before);
  }
}

function showNotices(source) {
  if (source !== document) byId("notices").replaceChildren(...source.getElementById("notices").children);
  for (const notice of document.querySelectorAll("[data-fades]")) setTimeout(() => notice.remove(), 6000);
}

async function poll() {
  const { etag, etagLink } = byId("page").dataset;
  const started = performance.now();
  if (etagLink && !document.hidden) {
    try {
      const reply = await fetch(etagLink, { headers: HEADERS, cache: "no-store", signal: AbortSignal.timeout(15000) });
      if (leaves(reply)) return;
      if (reply.status >= 500) throw new Error(reply.statusText);
      if ((await reply.text()) !== etag) await refresh();
      byId("offline").hidden = true;
    } catch {
      byId("offline").hidden = false;
    }
  }
  showTimes(document);
  // A page that is costly to make is asked for less often.
  setTimeout(poll, Math.min(Math.max(POLL_MS, 10 * (performance.now() - started)), 30000));
}

function refuse(form, text) {
  const problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: text });
  form.dataset.touched = "";
  form.append(problem);
  problem.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const fields = new FormData(form);
  if (button?.name) fields.set(button.name, button.value);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  const reply = await fetch(form.action, { method: "POST", headers: HEADERS, body });
  if (!reply.ok) {
    const text = await reply.text();
    const isPage = reply.headers.get("Content-Type")?.startsWith("text/html");
    const said = isPage && parse(text).getElementById("problem")?.textContent;
    return refuse(form, said || (reply.status === 413 ? "That is too large." : `That did not work (${reply.status}).`));
  }
  const target = new URL(reply.headers.get("Location"), location.href);
  if (target.pathname !== location.pathname) return location.assign(target);
  delete form.dataset.touched;
  await refresh({ afterForm: true });
  form.reset();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.querySelector(".problem")?.remove();
  Object.assign(form, { ariaBusy: "true" }).dataset.touched = "";
  try {
    await send(form, event.submitter);
  } catch {
    refuse(form, "kappawatch did not answer. Check that it is running, and try again.");
  }
  form.ariaBusy = null;
});
document.addEventListener("input", ({ target }) => target.form && (target.form.dataset.touched = ""));
document.addEventListener("change", ({ target }) => target.form?.matches("[data-sends-changes]") && target.form.requestSubmit());
document.addEventListener("click", ({ target }) => target.closest("[data-closes]")?.parentElement.remove());

// Presses the control whose `aria-keyshortcuts` names a key.
document.addEventListener("keydown", (event) => {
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
});

showTimes(document);
showNotices(document);
setTimeout(poll, POLL_MS);
