// Sends a form without leaving the page, and shows its progress or its refusal.

import { HEADERS, LEAVING_NOTICES, parse, POLL_MS, refresh } from "./live.js";

const REFUSALS = ".problem, [data-refusal]";
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Brings into view the first refusal that is not among those already known.
export function revealRefusal(known = []) {
  const refusal = [...document.querySelectorAll(REFUSALS)].find((each) => !known.includes(each));
  if (!refusal) return;
  const { top, bottom, height } = refusal.getBoundingClientRect();
  // The middle, since a notice or a phone's keyboard may cover the foot of the screen.
  if (top < 0 || bottom > innerHeight * 0.75) refusal.scrollIntoView({ block: height > innerHeight ? "start" : "center" });
}

function refuse(form, text) {
  form.dataset.touched = "";
  form.append(make("p", { className: "problem", role: "alert", textContent: text }));
}

function causeOf(reply) {
  const isPage = reply.getResponseHeader("Content-Type")?.startsWith("text/html");
  const said = isPage && parse(reply.responseText).getElementById("problem")?.textContent;
  return said || (reply.status === 413 ? "That is too large." : `That did not work (${reply.status}).`);
}

// A bar under a form whose `data-waits` says what takes the time. Other forms get one that is never shown.
class Progress {
  constructor(form) {
    this.waiting = form.dataset.waits;
    this.text = make("span", { role: "status" });
    this.bar = make("progress", { ariaLabel: "Progress" });
    this.element = make("p", { className: "waiting" });
    this.element.append(this.bar, this.text);
    if (this.waiting) form.append(this.element);
    this.wait();
    if (form.dataset.importShownAt) this.timer = setInterval(() => this.follow(form.dataset.importShownAt), POLL_MS);
  }

  wait() {
    this.bar.removeAttribute("value");
    this.text.textContent = this.waiting;
  }

  show(text, share) {
    this.bar.value = share;
    this.text.textContent = `${text} ${Math.floor(100 * share)}%`;
  }

  async follow(address) {
    const page = await fetch(address, { headers: LEAVING_NOTICES }).then((reply) => reply.text(), () => "");
    const bar = parse(page).querySelector("[data-importing]");
    if (bar) this.show(this.waiting, bar.position);
  }

  end() {
    clearInterval(this.timer);
    this.element.remove();
  }
}

// What is entered in a form while it is being sent, which the fresh copy of the form would wipe out.
class LaterEdits {
  constructor(form) {
    this.form = form;
    this.byControl = new Map();
    form.addEventListener("input", this);
  }

  handleEvent({ target }) {
    if (target.type !== "file") this.byControl.set(target, { name: target.name, value: target.value, checked: target.checked });
  }

  putBack() {
    this.form.removeEventListener("input", this);
    const kept = [...this.byControl].filter(([control, { name }]) => control.isConnected && control.name === name);
    if (!kept.length) return;
    for (const [control, entered] of kept) Object.assign(control, entered);
    this.form.dataset.touched = "";
    if (this.form.matches("[data-sends-changes]")) this.form.requestSubmit();
  }
}

// Only XMLHttpRequest tells how much has been uploaded.
function post(form, button, progress) {
  const fields = new FormData(form);
  if (button?.name) fields.set(button.name, button.value);
  const hasFiles = form.enctype === "multipart/form-data";
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { onload: () => resolve(request), onerror: reject });
    if (hasFiles) {
      request.upload.onprogress = ({ loaded, total }) => progress.show("Uploading…", loaded / total);
      request.upload.onload = () => progress.wait();
    }
    request.open("POST", form.action);
    for (const [name, value] of Object.entries(HEADERS)) request.setRequestHeader(name, value);
    request.send(hasFiles ? fields : new URLSearchParams(fields));
  });
}

export async function send(form, button) {
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.querySelector(".problem[role=alert]")?.remove();
  Object.assign(form, { ariaBusy: "true" }).dataset.touched = "";
  const known = [...document.querySelectorAll(REFUSALS)];
  const progress = new Progress(form);
  const laterEdits = new LaterEdits(form);
  try {
    const reply = await post(form, button, progress);
    if (reply.status >= 400) {
      refuse(form, causeOf(reply));
    } else {
      const target = new URL(reply.getResponseHeader("Location"), location.href);
      if (target.pathname !== location.pathname) return location.assign(target); // and stays busy until then
      delete form.dataset.touched;
      await refresh({ afterForm: true });
      form.reset();
    }
  } catch {
    refuse(form, "kappawatch did not answer. Check that it is running, and try again.");
  }
  progress.end();
  form.ariaBusy = null;
  revealRefusal(known);
  laterEdits.putBack();
}
