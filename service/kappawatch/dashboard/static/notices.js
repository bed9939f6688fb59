// The notices that say what a form has done. One with a secret stays until it is closed.

const FADE_MS = 6000;
const area = document.getElementById("notices");
let returnTo = null;

function present(notice) {
  if (notice.matches("[data-fades]")) setTimeout(() => close(notice), FADE_MS);
  const copyButton = notice.querySelector("[data-copies]");
  if (!copyButton) return;
  if (!area.contains(document.activeElement)) returnTo = document.activeElement;
  copyButton.focus({ preventScroll: true });
}

// Shows the notices of this page, or of a fresh copy of it.
export function showNotices(source) {
  const notices = [...source.getElementById("notices").children];
  if (source !== document) {
    for (const old of area.querySelectorAll(".notice:not(:has([data-copies]))")) old.remove();
    area.append(...notices);
    area.scrollTop = area.scrollHeight;
  }
  notices.forEach(present);
}

export function close(notice) {
  if (notice.contains(document.activeElement)) returnTo?.focus({ preventScroll: true });
  notice.remove();
}

export async function copySecret(button) {
  const secret = button.closest(".notice").querySelector("pre");
  getSelection().selectAllChildren(secret);
  try {
    await navigator.clipboard.writeText(secret.textContent);
    button.textContent = "Copied";
  } catch {
    // Browsers offer the clipboard only over https and on localhost.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

area.addEventListener("focusin", ({ relatedTarget }) => {
  if (relatedTarget && !area.contains(relatedTarget)) returnTo = relatedTarget;
});
