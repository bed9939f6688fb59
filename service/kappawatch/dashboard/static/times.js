// Shows times as "5 minutes ago".

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const relative = new Intl.RelativeTimeFormat("en");

export function showTimes(root) {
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
