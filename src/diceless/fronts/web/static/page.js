// What every page needs: local times, copying, printing, and forms that are sent once.

export function showTimes(within) {
  const today = new Date();
  for (const time of within.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const day = at.toDateString() === today.toDateString() ? {} : { day: "numeric", month: "short" };
    const year = at.getFullYear() === today.getFullYear() ? {} : { year: "numeric" };
    time.textContent = at.toLocaleString([], { hour: "numeric", minute: "2-digit", ...day, ...year });
  }
}

async function copy(button) {
  const link = new URL(button.dataset.copy, location).href;
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    // Browsers keep the clipboard from a page on plain HTTP, as on a home network.
    prompt("Copy this link:", link);
    return;
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
  if (target.closest("[data-print]")) print();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  if ("forget" in form.dataset) localStorage.clear();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 3000); // A download leaves the page where it is.
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

showTimes(document);
