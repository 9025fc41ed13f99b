// Conveniences only: every page works without this file.
"use strict";

const MAX_COMPARED = 4;
const TYPING_PAUSE = 100;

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

// Keeps the products ticked for comparison from one page or search to the next.
function rememberTicks(form) {
  const boxes = [...document.querySelectorAll("input[form=compare]")];
  const chosen = new Set(JSON.parse(sessionStorage.getItem(form.action)));

  function update() {
    sessionStorage.setItem(form.action, JSON.stringify([...chosen]));
    for (const box of boxes) {
      box.checked = chosen.has(box.value);
      box.disabled = !box.checked && chosen.size >= MAX_COMPARED;
    }
    form.querySelectorAll("[type=hidden]").forEach((input) => input.remove());
    for (const value of chosen) {
      if (boxes.some((box) => box.value === value)) continue;
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "id", value }));
    }
    form.querySelector("output").value = `${chosen.size}/${MAX_COMPARED}`;
  }

  for (const box of boxes) {
    box.addEventListener("change", () => {
      if (box.checked) chosen.add(box.value);
      else chosen.delete(box.value);
      update();
    });
  }
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    chosen.clear();
    update();
  });
  update();
}

// On a phone, choosing a filter loads a new page. The drawer opens again where it was.
function keepDrawerOpen(drawer) {
  drawer.addEventListener("click", (event) => {
    if (event.target.closest("a") && drawer.matches(":popover-open")) {
      sessionStorage.setItem("drawer", drawer.scrollTop);
    }
  });
  const scrolled = sessionStorage.getItem("drawer");
  sessionStorage.removeItem("drawer");
  if (scrolled !== null) {
    drawer.showPopover();
    drawer.scrollTop = scrolled;
  }
}

// A seller's picture may be gone, or barred to other sites. The placeholder is behind it.
for (const image of document.querySelectorAll(".hit img, .item img, .comparison img")) {
  if (image.complete && !image.naturalWidth) image.remove();
  else image.addEventListener("error", () => image.remove());
}

document.querySelectorAll("form[data-suggest]").forEach(suggestWhileTyping);
document.querySelectorAll("#compare").forEach(rememberTicks);
document.querySelectorAll("#filters").forEach(keepDrawerOpen);

// "Back to results" leads to the last search of this topic.
const topicPath = new URL(".", location).pathname;
if (location.pathname === topicPath) sessionStorage.setItem(topicPath, location.search);
for (const link of document.querySelectorAll("[data-back]")) {
  link.search = sessionStorage.getItem(topicPath) ?? "";
}
