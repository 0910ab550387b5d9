// Messages that an embed draws itself, so that they need no wasm.

export const messageStyles = new CSSStyleSheet();
// The colours are fixed, because the mistake may be in the theme.
messageStyles.replaceSync(`.embed-message {
  all: initial; display: block; margin: 8px 0; padding: 8px 12px; border: 1px solid #ecc060; border-radius: 8px;
  background: #fdf4dc; color: #1b2029; font: 14px / 1.5 system-ui, sans-serif; overflow-wrap: anywhere
}`);

export function showMessages(parent: Element, messages: string[]): void {
  // A screen reader would announce them again.
  if (parent.textContent === messages.join("")) return;
  const alert = (textContent: string) =>
    Object.assign(document.createElement("p"), { className: "embed-message", role: "alert", textContent });
  parent.replaceChildren(...messages.map(alert));
}
