// What the browser would otherwise do wrong with the playground's keys, menu and pagers.

/** Anywhere but in a field of its own, undo and redo are the playground's. */
export function listenForUndo(container: HTMLElement, undo: (isRedo: boolean) => void, signal: AbortSignal): void {
  function take(event: Event, isRedo: boolean): void {
    if (event.composedPath()[0] instanceof HTMLInputElement) return;
    event.preventDefault();
    undo(isRedo);
  }

  function onKey(event: KeyboardEvent): void {
    // With a layout that has no Latin letters, the key's place counts.
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    if (letter === "z" || (letter === "y" && event.ctrlKey)) take(event, letter === "y" || event.shiftKey);
  }

  function onMenu(event: InputEvent): void {
    if (event.inputType.startsWith("history")) take(event, event.inputType === "historyRedo");
  }

  // The full page also hears keys while nothing has the focus, as after a click in Safari.
  const scope = container.getRootNode() === document ? document.body : container;
  scope.addEventListener("keydown", onKey, { signal });
  scope.addEventListener("beforeinput", onMenu, { signal });
}

export function listenForControls(container: HTMLElement, signal: AbortSignal): void {
  container.addEventListener("keydown", openMenu, { signal });
  container.addEventListener("click", showPageFromTop, { signal, capture: true });
}

/** On a closed list these keys would pick at once, and so replace the user's file. */
function openMenu(event: KeyboardEvent): void {
  const { target, key } = event;
  if (!(target instanceof HTMLSelectElement && target.matches(".menu")) || event.ctrlKey || event.metaKey) return;
  if (!/^(Arrow.*|Page.*|Home|End|\S)$/.test(key)) return;
  event.preventDefault();
  target.showPicker?.();
}

function showPageFromTop({ target }: MouseEvent): void {
  const list = target instanceof Element ? target.closest(".pager button")?.closest(".paged") : null;
  if (!list) return;
  requestAnimationFrame(() => {
    list.firstElementChild?.scrollTo(0, 0);
    if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
  });
}
