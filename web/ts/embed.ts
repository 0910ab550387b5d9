// <corefile-migrate>: a playground in a shadow root. This script is small, and loads the rest on first sight.

import type { Playground } from "playground";
import { readCode } from "./code-text.ts";
import { ATTRIBUTES, attributeMistakes } from "./embed-attributes.ts";
import { watchBlocks } from "./embed-blocks.ts";
import { messageStyles, showMessages } from "./embed-messages.ts";
import { unpack } from "./link.ts";
import { LOAD_FAILURE, load } from "./load.ts";

const script = document.currentScript ?? document.querySelector('script[src$="embed.js"]');
const site = new URL(".", script instanceof HTMLScriptElement ? script.src : location.href).href;

const sheet = new CSSStyleSheet();
sheet.replaceSync(":host { display: block } :host([hidden]) { display: none }");

class CorefileMigrate extends HTMLElement {
  static observedAttributes = ATTRIBUTES;

  /** The latest report, as the `corefile-report` event gave it. */
  report: unknown = null;

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #messages = document.createElement("div");
  /** Shows the element's own content while no playground is running. */
  readonly #fallback = document.createElement("slot");
  readonly #sight = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) void this.#start();
  });
  // A host may add a copy button or change the colours, which is no reason to drop the reader's work.
  readonly #content = new MutationObserver(() => readCode(this) !== this.#text && this.#restart());
  #running: { playground: Playground; container: HTMLElement } | undefined;
  #loadFailed = false;
  /** The host page's text, as it was when the reader's work began. */
  #text: string | undefined;
  /** The reader's work while there is no playground to hold it. */
  #saved: string | undefined;
  /** Releases that the host page has set or removed since the work was saved. */
  readonly #newReleases = new Set<string>();

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet, messageStyles];
    this.#root.append(this.#messages, this.#fallback);
    for (const type of ["keydown", "keypress", "keyup"]) this.#root.addEventListener(type, keepKey);
    this.#content.observe(this, { childList: true, characterData: true, subtree: true });
  }

  connectedCallback(): void {
    // While the page is being parsed, the element's content may not have arrived.
    whenParsed(() => this.#sight.observe(this));
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
    this.#stop();
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now) return;
    this.#explain();
    if (name === "theme") {
      this.#running?.container.setAttribute("data-theme", now ?? "");
      return;
    }
    if (name === "from" || name === "to") this.#newReleases.add(name);
    this.#restart();
    if (name === "link") this.#saved = undefined;
  }

  async #start(): Promise<void> {
    this.#sight.disconnect();
    const open = await load(site).catch(() => undefined);
    const address = this.getAttribute("link");
    const link = address === null ? null : await unpack(address.slice(address.indexOf("#") + 1));
    if (!this.isConnected || this.#running) return;
    if (address !== this.getAttribute("link")) return this.#start();
    this.#loadFailed = !open;
    this.#explain();
    if (!open) return;

    const text = readCode(this);
    if (text !== this.#text) this.#saved = undefined;
    this.#text = text;
    const container = document.createElement("div");
    container.dataset.theme = this.getAttribute("theme") ?? "";
    this.#fallback.replaceWith(container);
    const playground = open(container, {
      embedded: true,
      pageUrl: site,
      readonly: this.hasAttribute("readonly"),
      panels: this.getAttribute("panels"),
      text,
      saved: this.#saved ?? null,
      link: this.#saved ? null : link,
      source: this.#release("from"),
      target: this.#release("to"),
      // A listener may remove this element, which must wait until the playground has finished drawing.
      onReport: (report) => queueMicrotask(() => this.#announce(report)),
    });
    this.#running = { playground, container };
    this.#newReleases.clear();
  }

  /** `null` keeps the release of the saved work or the link, and "" asks for the default. */
  #release(name: "from" | "to"): string | null {
    if (!this.#saved) return this.getAttribute(name);
    return this.#newReleases.has(name) ? (this.getAttribute(name) ?? "") : null;
  }

  #stop(): void {
    if (!this.#running) return;
    const { playground, container } = this.#running;
    this.#running = undefined;
    this.#saved = playground.save();
    playground.destroy();
    container.replaceWith(this.#fallback);
  }

  #restart(): void {
    if (!this.#running) return;
    this.#stop();
    void this.#start();
  }

  #explain(): void {
    showMessages(this.#messages, [...attributeMistakes(this), ...(this.#loadFailed ? [LOAD_FAILURE] : [])]);
  }

  #announce(report: unknown): void {
    this.report = report;
    this.dispatchEvent(new CustomEvent("corefile-report", { detail: report, bubbles: true, composed: true }));
  }
}

/** A host cannot see that the focus is in an editor, and would take a letter for its shortcut. Focus traps need Tab. */
function keepKey(event: Event): void {
  if (!(event instanceof KeyboardEvent && event.key === "Tab")) event.stopPropagation();
}

function whenParsed(run: () => void): void {
  if (document.readyState !== "loading") run();
  else document.addEventListener("DOMContentLoaded", run, { once: true });
}

if (!customElements.get("corefile-migrate")) {
  customElements.define("corefile-migrate", CorefileMigrate);
  whenParsed(watchBlocks);
}
