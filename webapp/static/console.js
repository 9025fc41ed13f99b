// Small comforts for the console, which also works without them.

const REFRESH_MS = 2000;

// Keeps #live up to date for as long as the server marks it data-live.
async function refresh() {
  const live = document.getElementById("live");
  if (!live?.hasAttribute("data-live")) return;
  live.querySelector("[data-refresh]")?.remove();
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  if (!document.hidden) await replace(live).catch(() => {}); // The site may be restarting.
  refresh();
}

async function replace(live) {
  const response = await fetch(location.href);
  if (response.redirected) return location.reload(); // Signed out.
  const page = await parsed(response);
  const fresh = page.getElementById("live");
  if (!fresh || live.querySelector(":active")) return;
  for (const fold of live.querySelectorAll("details[open][id]")) page.getElementById(fold.id).open = true;
  const controls = (region) => [...region.querySelectorAll("a:not([data-refresh]), button, summary")];
  const focused = controls(live).indexOf(document.activeElement);
  const label = document.activeElement.textContent;
  live.replaceWith(fresh);
  const again = controls(fresh)[focused];
  if (again?.textContent === label) again.focus({ preventScroll: true });
}

async function parsed(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Not every browser opens a folded section for a link into it.
for (const fold of document.querySelectorAll("details:has(:target)")) fold.open = true;

// Asks before leaving a form with unsaved changes.
for (const form of document.querySelectorAll("form[data-keep]")) {
  let unsaved = form.dataset.keep === "unsaved";
  form.addEventListener("input", (event) => (unsaved ||= event.target.name !== "url"));
  form.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}

// Shows that a slow answer is on its way, and ignores a second press meanwhile.
for (const form of document.querySelectorAll("form[data-slow]")) {
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy) event.preventDefault();
    form.ariaBusy = "true";
    event.submitter?.classList.add("busy");
  });
  const wake = () => {
    form.ariaBusy = null;
    form.querySelector(".busy")?.classList.remove("busy");
  };
  addEventListener("pageshow", wake);
  form.addEventListener("input", wake);
}

// Refuses a file that is too large before it is sent.
for (const input of document.querySelectorAll("input[data-limit]")) {
  input.addEventListener("change", () => {
    input.setCustomValidity(input.files[0]?.size > input.dataset.limit ? input.dataset.tooLarge : "");
    input.reportValidity();
  });
}

// No sign-in page can hold a chosen file, so an ended sign-in is renewed here before it is sent.
for (const form of document.querySelectorAll("form:has(input[type=file])")) {
  form.addEventListener("submit", async (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const token = await freshToken().catch(() => form.csrf_token.value);
    if (!token) return form.dispatchEvent(new Event("input")); // It is no longer busy.
    form.csrf_token.value = token;
    form.submit();
  });
}

// Null if the editor is asked for the password and declines.
async function freshToken(answer = fetch(location.href)) {
  const response = await answer;
  const page = await parsed(response);
  const gate = page.querySelector("form:has(#password)");
  if (!gate) return page.querySelector("[name=csrf_token]").value;
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.ariaLabel = gate.querySelector("h1").textContent;
  gate.method = "dialog";
  gate.querySelector("button").value = "sign in";
  dialog.append(gate);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  const body = new URLSearchParams(new FormData(gate));
  return dialog.returnValue ? freshToken(fetch(response.url, { method: "POST", body })) : null;
}

refresh();
