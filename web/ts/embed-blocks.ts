// Turns marked code blocks into embeds. The embed goes in a shadow root on the block's own wrapper, so the page's DOM
// stays as a framework such as React left it.

import { codeBlocks, readCode } from "./code-text.ts";
import { ATTRIBUTES } from "./embed-attributes.ts";
import { readMarker } from "./embed-marker.ts";
import { messageStyles, showMessages } from "./embed-messages.ts";

const OWN_WRAPPER = "corefile-migrate-block";
const WRAPPERS = `div:is(.highlight, .codehilite, .theme-code-block, .${OWN_WRAPPER})`;
const CHANGES = { childList: true, characterData: true, subtree: true };

// The playground has a frame of its own, and most themes put a block's margins on the `pre` that it hides.
const blockStyles = new CSSStyleSheet();
blockStyles.replaceSync(":host { background: none !important; box-shadow: none !important; margin-block: 1em }");

/** Converts the blocks that are in the page, and those that client-side navigation brings later. */
export function watchBlocks(): void {
  document.querySelectorAll("pre").forEach(convert);
  new MutationObserver((changes) => changedBlocks(changes).forEach(convert)).observe(document, CHANGES);
}

/** Looks only at what changed, since it runs on every change to the host page. */
function changedBlocks(changes: MutationRecord[]): Set<HTMLPreElement> {
  const blocks = new Set<HTMLPreElement>();
  for (const { target, addedNodes } of changes) {
    const around = (target instanceof Element ? target : target.parentElement)?.closest("pre");
    if (around) blocks.add(around);
    for (const added of addedNodes) {
      if (added instanceof HTMLPreElement) blocks.add(added);
      else if (added instanceof Element) for (const inside of added.querySelectorAll("pre")) blocks.add(inside);
    }
  }
  return blocks;
}

function convert(pre: HTMLPreElement): void {
  if (!pre.isConnected || !pre.textContent.includes("corefile-migrate")) return;
  if (pre.isContentEditable || pre.closest("corefile-migrate")) return;
  const wrapper = pre.closest(WRAPPERS);
  if (wrapper?.shadowRoot || !readMarker(readCode(pre))) return;
  mount(wrapper && holdsOneBlock(wrapper) ? wrapper : wrap(pre));
}

/** `highlight` is also a common name for a box of prose, which must stay visible. */
function holdsOneBlock(wrapper: Element): boolean {
  return codeBlocks(wrapper).length === 1 && !wrapper.querySelector("p, li");
}

/** A `pre` cannot have a shadow root. */
function wrap(pre: Element): Element {
  const wrapper = Object.assign(document.createElement("div"), { className: OWN_WRAPPER });
  pre.before(wrapper);
  wrapper.append(pre);
  return wrapper;
}

function mount(wrapper: Element): void {
  const root = wrapper.attachShadow({ mode: "open" });
  const messages = document.createElement("div");
  const embed = document.createElement("corefile-migrate");
  const source = Object.assign(document.createElement("pre"), { hidden: true });
  // The block shows through the slot until the playground has loaded.
  embed.append(source, document.createElement("slot"));

  const update = () => {
    const marked = readMarker(readCode(wrapper));
    root.adoptedStyleSheets = marked ? [messageStyles, blockStyles] : [];
    // A shadow root cannot be taken off again, but a lone slot shows the block as it is.
    if (!marked) return root.replaceChildren(document.createElement("slot"));
    showMessages(messages, marked.mistakes);
    source.textContent = marked.text;
    for (const name of ATTRIBUTES) {
      const value = marked.attributes.get(name);
      if (value === undefined) embed.removeAttribute(name);
      else embed.setAttribute(name, value);
    }
    if (!embed.parentNode) root.replaceChildren(messages, embed);
  };
  update();
  new MutationObserver(update).observe(wrapper, CHANGES);
}
