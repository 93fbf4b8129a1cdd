// Shows HTML that Python has escaped, and reports clicks and keys. All state but the focus lives in the kernel.

const HEADER_PIXELS = 90; // JupyterLab's own bars, under which the top of a list is out of sight.

function render({ model, el }) {
  const root = document.createElement("div");
  root.className = "dk-surface dk-stack";
  root.tabIndex = 0;
  // Otherwise JupyterLab takes "a" as "insert a cell above".
  root.dataset.lmSuppressShortcuts = "true";
  el.append(root);

  const rows = () => [...root.querySelectorAll("[data-row]")];
  const focusedRow = () => (root.contains(document.activeElement) ? document.activeElement.closest("[data-row]") : null);
  const rowNamed = (row) => rows().find((other) => other.dataset.row === row?.dataset.row);
  let landing = null; // The row to focus once the page has turned: 0 or -1.
  let turning = false;
  let decidedLast = null; // The page's last row, if a key has just decided it.

  function draw() {
    const hadFocus = root.contains(document.activeElement);
    const row = focusedRow();
    const place = rows().indexOf(row);
    const draft = root.querySelector("textarea");
    const sidebarTop = root.querySelector(".dk-groups")?.scrollTop ?? 0;
    root.innerHTML = model.get("html");
    root.querySelector(".dk-groups")?.scrollTo(0, sidebarTop);
    const editor = root.querySelector("textarea");
    const sameEditor = editor && draft && editor.name === draft.name;
    if (sameEditor) editor.value = draft.value;
    if (hadFocus) {
      const inPlace = landing === null ? (rowNamed(row) ?? rows()[Math.min(place, rows().length - 1)]) : rows().at(landing);
      (editor && !sameEditor ? editor : (inPlace ?? root)).focus({ preventScroll: landing === null });
    }
    if (turning && landing !== -1 && root.getBoundingClientRect().top < HEADER_PIXELS) root.scrollIntoView();
    landing = null;
    turning = false;
    // Under a filter the row has left instead, and the next proposal is already in its place.
    if (decidedLast && rowNamed(decidedLast) === focusedRow()) move(1);
    decidedLast = null;
  }

  function press(button) {
    const act = [button.dataset.act, button.dataset.value];
    if ("submit" in button.dataset) act.push(button.closest("[data-row]").querySelector("textarea").value);
    decidedLast = null;
    turning = act[0] === "page" || act[0] === "group";
    model.send({ act, edition: model.get("edition") });
  }

  function turnPage(key, land) {
    const button = root.querySelector(`[data-act="page"][data-key="${key}"]:enabled`);
    if (!button) return;
    landing = land;
    press(button);
  }

  function move(step) {
    decidedLast = null;
    const next = rows()[rows().indexOf(focusedRow()) + step];
    if (next) next.focus();
    else if (focusedRow()) turnPage(step > 0 ? "n" : "p", step > 0 ? 0 : -1);
  }

  function pressKey(key) {
    const selector = `[data-key~="${CSS.escape(key)}"]:enabled`;
    const own = focusedRow()?.querySelector(selector);
    const button = own ?? [...root.querySelectorAll(selector)].find((other) => !other.closest("[data-row]"));
    if (!button) return false;
    // A key meant for the next page must not overturn the decision just made on this one.
    if (own && (decidedLast || landing !== null)) return true;
    if (button.dataset.act === "group") landing = 0;
    press(button);
    if (own?.getAttribute("aria-pressed") === "false" && focusedRow() === rows().at(-1)) decidedLast = focusedRow();
    else if (own?.hasAttribute("aria-pressed")) move(1);
    return true;
  }

  root.addEventListener("click", (event) => {
    const button = event.target.closest("[data-act]");
    // The second click of a double click may land on a row that has just moved under the pointer.
    if (button && (event.detail < 2 || button.dataset.act === "page")) press(button);
  });

  root.addEventListener("keydown", (event) => {
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (event.isComposing) return;
    if (event.target.matches("textarea")) {
      if (!pressKey(event.key === "Escape" ? "Escape" : event.key === "Enter" && modified ? "Ctrl+Enter" : "none")) return;
    } else if (modified) return;
    else if (event.key === "j" || event.key === "ArrowDown") move(1);
    else if (event.key === "k" || event.key === "ArrowUp") move(-1);
    else if (event.key === "n" || event.key === "p") turnPage(event.key, 0);
    else if (!pressKey(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  });

  // The panel around this is not yet there.
  const attached = new ResizeObserver(() => {
    if (!el.isConnected) return;
    attached.disconnect();
    const panel = el.closest(".dk:not(.dk *)");
    if (panel) Object.assign(panel, { tabIndex: -1, onkeydown: keepKeys });
  });
  attached.observe(root);

  model.on("change:html", draw);
  draw();
  return () => {
    attached.disconnect();
    model.off("change:html", draw);
  };
}

// After a click on a menu, a button or the margin, JupyterLab would take "r" as "make this cell raw" and drop the view.
function keepKeys(event) {
  if (event.key.length > 1 || event.ctrlKey || event.metaKey || event.altKey) return;
  event.stopPropagation();
  if (event.key !== "j" || event.target.matches("input, textarea")) return;
  event.preventDefault();
  const rows = [...event.currentTarget.querySelectorAll("[data-row]")].filter((row) => row.offsetParent);
  (rows.find((row) => row.getBoundingClientRect().top > HEADER_PIXELS) ?? rows[0])?.focus();
}

export default { render };
