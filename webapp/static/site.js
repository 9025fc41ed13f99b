// Conveniences only: every page works without this file.
"use strict";

const MAX_COMPARED = 4;
const TYPING_PAUSE = 100;
const TOPIC_PATH = new URL(".", location).pathname;
const CONTROLS = "a:not([tabindex]), button, select, input:not([type=hidden])";

// Makes a search box a combobox that suggests queries.
function suggestWhileTyping(form, number) {
  const input = form.elements.q;
  const list = Object.assign(document.createElement("ul"), {
    id: `suggestions-${number}`,
    className: "suggestions",
    hidden: true,
  });
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", input.placeholder);
  form.append(list);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  let active = -1;
  let typed = "";
  let timer, pending;

  function show(texts) {
    list.replaceChildren(
      ...texts.map((text, at) => {
        const option = Object.assign(document.createElement("li"), {
          id: `${list.id}-${at}`,
          textContent: text,
        });
        option.setAttribute("role", "option");
        return option;
      }),
    );
    list.hidden = !texts.length;
    active = -1;
    input.setAttribute("aria-expanded", !list.hidden);
    input.removeAttribute("aria-activedescendant");
  }

  function cancel() {
    clearTimeout(timer);
    pending?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  async function ask() {
    pending = new AbortController();
    try {
      const address = `${form.dataset.suggest}?${new URLSearchParams({ q: typed })}`;
      const response = await fetch(address, { signal: pending.signal });
      show((await response.json()).suggestions ?? []);
    } catch {
      // Overtaken by more typing, or offline. Searching works all the same.
    }
  }

  // Past either end of the list is what the reader typed.
  function move(step) {
    const places = list.children.length + 1;
    active = ((active + 1 + step + places) % places) - 1;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === active));
    input.value = list.children[active]?.textContent ?? typed;
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }

  show([]);
  input.addEventListener("input", () => {
    typed = input.value;
    cancel();
    if (typed.trim()) timer = setTimeout(ask, TYPING_PAUSE);
    else show([]);
  });
  input.addEventListener("keydown", (event) => {
    // While Chinese is being composed, these keys belong to the input method.
    if (event.isComposing || list.hidden) return;
    if (event.key === "ArrowDown") move(1);
    else if (event.key === "ArrowUp") move(-1);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => {
    if (event.target === list) return;
    input.value = event.target.textContent;
    form.submit();
  });
}

// The products ticked for comparison. They are read afresh each time, because a page that Back
// brings out of the browser's cache has missed what was ticked since.
function changeTicks(change = () => {}) {
  const key = `${TOPIC_PATH}compare`;
  const ticks = new Set(JSON.parse(sessionStorage.getItem(key)));
  change(ticks);
  sessionStorage.setItem(key, JSON.stringify([...ticks]));
  return ticks;
}

function rememberTicks(form) {
  const boxes = [...document.querySelectorAll("input[form=compare]")];

  function update(change) {
    const ticks = changeTicks(change);
    for (const box of boxes) {
      box.checked = ticks.has(box.value);
      box.disabled = !box.checked && ticks.size >= MAX_COMPARED;
    }
    form.querySelectorAll("[type=hidden]").forEach((input) => input.remove());
    for (const value of ticks) {
      if (boxes.some((box) => box.value === value)) continue;
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "id", value }));
    }
    form.querySelector("output").value = `${ticks.size}/${MAX_COMPARED}`;
  }

  for (const box of boxes) {
    box.addEventListener("change", () => update((ticks) => ticks[box.checked ? "add" : "delete"](box.value)));
  }
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    update((ticks) => ticks.clear());
  });
  addEventListener("pageshow", () => update());
  update();
}

// The server has put the buyer's terms in a cookie. An earlier page must not bring back earlier ones.
function holdTerms(form) {
  const key = `${TOPIC_PATH}terms`;
  const address = new URLSearchParams(location.search);
  if (navigator.cookieEnabled && ["currency", "unit", "quantity"].some((name) => address.has(name))) {
    const rest = [...form.querySelectorAll("[type=hidden]")].map((input) => [input.name, input.value]);
    if (address.has("page")) rest.push(["page", address.get("page")]);
    history.replaceState(null, "", `?${new URLSearchParams(rest)}${location.hash}`);
  }
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (!cameBack) sessionStorage.setItem(key, form.dataset.chosen);
  addEventListener("pageshow", (event) => {
    const latest = sessionStorage.getItem(key) ?? form.dataset.chosen;
    if ((event.persisted || cameBack) && latest !== form.dataset.chosen) location.reload();
  });
}

// A choice loads a new page, where focus returns to the same control and an open drawer opens again.
function keepPlace(drawer) {
  const nameOf = (control) =>
    control.name || control.ariaLabel || (control.querySelector("span:not(.unseen)") ?? control).textContent;

  function leave(control, inDrawer) {
    const part = control.closest("[data-keep-focus]");
    if (!part) return;
    const place = {
      path: location.pathname,
      part: part.id,
      name: nameOf(control),
      keyboard: control.matches(":focus-visible"),
      scrolled: inDrawer && drawer?.matches(":popover-open") ? drawer.scrollTop : null,
    };
    sessionStorage.setItem("place", JSON.stringify(place));
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) leave(link, true);
  });
  document.addEventListener("submit", () => leave(document.activeElement, false));

  const place = JSON.parse(sessionStorage.getItem("place"));
  sessionStorage.removeItem("place");
  if (place?.path !== location.pathname) return;
  if (drawer && place.scrolled !== null) {
    drawer.showPopover();
    drawer.scrollTop = place.scrolled;
  }
  const controls = [...(document.getElementById(place.part)?.querySelectorAll(CONTROLS) ?? [])];
  const same = controls.find((control) => nameOf(control) === place.name);
  same?.closest("details")?.setAttribute("open", "");
  // What was chosen may be gone, as a removed chip is, or be shut in the drawer.
  const control = [same, controls[0], ...document.querySelectorAll(".opener, #found")].find(
    (each) => each?.getClientRects().length,
  );
  if (place.keyboard) control?.focus();
}

// A range that is typed but not yet sent goes along with whatever is pressed next.
function applyRanges(drawer) {
  const form = drawer.querySelector("form");
  const main = drawer.querySelector("[data-changed]");
  const label = main.textContent;
  const typed = () => [...form.querySelectorAll("[type=number]")].filter((box) => box.value !== box.defaultValue);
  form.addEventListener("input", () => {
    main.textContent = typed().length ? main.dataset.changed : label;
  });
  main.addEventListener("click", (event) => {
    if (typed().length) return;
    event.preventDefault();
    drawer.hidePopover();
  });
  form.addEventListener("click", (event) => {
    const link = event.target.closest("li a, a.chip");
    if (!link || !typed().length) return;
    const address = new URLSearchParams(link.search);
    for (const box of typed()) {
      address.set(box.name, box.value);
      if (box.name.startsWith("price_") && !address.has("basis")) address.set("basis", form.elements.basis.value);
    }
    link.search = address;
  });
}

function offerCopy(button) {
  const box = button.previousElementSibling;
  button.hidden = false;
  button.addEventListener("click", async () => {
    box.select();
    // The clipboard's own interface is missing on a site without HTTPS.
    if (navigator.clipboard) await navigator.clipboard.writeText(box.value);
    else document.execCommand("copy");
    button.textContent = button.dataset.copied;
  });
}

// A seller's picture may be gone, or barred to other sites. The placeholder is behind it.
for (const image of document.querySelectorAll(".picture img")) {
  if (image.complete && !image.naturalWidth) image.remove();
  else image.addEventListener("error", () => image.remove());
}

document.querySelectorAll("form[data-suggest]").forEach(suggestWhileTyping);
document.querySelectorAll("#compare").forEach(rememberTicks);
document.querySelectorAll("#terms").forEach(holdTerms);
document.querySelectorAll("#filters").forEach(applyRanges);
document.querySelectorAll("[data-copied]").forEach(offerCopy);
keepPlace(document.querySelector("#filters"));

for (const link of document.querySelectorAll("[data-untick]")) {
  link.addEventListener("click", () => changeTicks((ticks) => ticks.delete(link.dataset.untick)));
}

// "Back to results" leads to the search that was last on the screen, in today's language.
function rememberSearch() {
  const search = new URLSearchParams(location.search);
  search.delete("lang");
  if (location.pathname === TOPIC_PATH) sessionStorage.setItem(TOPIC_PATH, search);
  for (const link of document.querySelectorAll("[data-back]")) {
    link.search = sessionStorage.getItem(TOPIC_PATH) ?? "";
  }
}
addEventListener("pageshow", rememberSearch);
rememberSearch();
