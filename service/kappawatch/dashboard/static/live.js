// Keeps the page up to date.

import { noteFocus } from "./focus.js";
import { addSkipButtons } from "./keys.js";
import { morph } from "./morph.js";
import { showNotices } from "./notices.js";
import { showTimes } from "./times.js";

export const POLL_MS = 2000;
export const HEADERS = { "Kappawatch-Script": "1" };
export const LEAVING_NOTICES = { ...HEADERS, "Kappawatch-Refresh": "1" };
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const byId = (id) => document.getElementById(id);
let latestRefresh = 0;

// Adds to a page what the server leaves to the script.
export function complete(root) {
  showTimes(root);
  addSkipButtons(root);
}

// `reply` is a redirect if the server has only named a place to go, as when the session has ended.
function leaves(reply) {
  if (reply.status === 204) location.reload();
  return reply.status === 204;
}

export async function refresh({ afterForm } = {}) {
  const mine = ++latestRefresh;
  const reply = await fetch(location.href, { headers: afterForm ? HEADERS : LEAVING_NOTICES });
  if (leaves(reply) || reply.status === 429) return;
  if (reply.status >= 500) throw new Error(reply.statusText);
  const fresh = parse(await reply.text());
  if (mine === latestRefresh) show(fresh);
  if (afterForm) showNotices(fresh);
}

function show(fresh) {
  complete(fresh);
  const field = document.activeElement;
  const before = field.getBoundingClientRect().top;
  const restoreFocus = noteFocus();
  morph(byId("page"), fresh.getElementById("page"));
  restoreFocus();
  // The browser holds the top of the view still, which lets new rows push away the field in use.
  if (field.form && field.isConnected && before > 0 && before < innerHeight) {
    scrollBy(0, field.getBoundingClientRect().top - before);
  }
}

export async function poll() {
  const { etag, etagLink } = byId("page").dataset;
  const started = performance.now();
  if (etagLink && !document.hidden) {
    try {
      const reply = await fetch(etagLink, { headers: HEADERS, cache: "no-store", signal: AbortSignal.timeout(15000) });
      if (leaves(reply)) return;
      if (reply.status >= 500) throw new Error(reply.statusText);
      // A form under way may end this very page, as an import does its preview.
      if ((await reply.text()) !== etag && !document.querySelector("form[aria-busy]")) await refresh();
      byId("offline").hidden = true;
    } catch {
      byId("offline").hidden = false;
    }
  }
  showTimes(document);
  // A page that is costly to make is asked for less often.
  setTimeout(poll, Math.min(Math.max(POLL_MS, 10 * (performance.now() - started)), 30000));
}
