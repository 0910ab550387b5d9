// <corefile-migrate>: a playground in a shadow root. This script is small, and loads the rest on first sight.

import type { Playground } from "playground";
import { unpack } from "./link.ts";
import { LOAD_FAILURE, load } from "./load.ts";

const script = document.currentScript ?? document.querySelector('script[src$="embed.js"]');
const site = new URL(".", script instanceof HTMLScriptElement ? script.src : location.href).href;

const sheet = new CSSStyleSheet();
sheet.replaceSync(":host { display: block } :host([hidden]) { display: none }");

class CorefileMigrate extends HTMLElement {
  static observedAttributes = ["from", "to", "theme", "readonly", "panels", "link"];

  /** The latest report, as the `corefile-report` event gave it. */
  report: unknown = null;

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #sight = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) void this.#start();
  });
  readonly #content = new MutationObserver(() => this.#reset());
  #playground: Playground | undefined;
  /** The reader's work while there is no playground to hold it. */
  #saved: string | undefined;
  /** Releases that the host page has set since the work was saved. */
  readonly #newReleases = new Set<string>();

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.append(document.createElement("slot"));
    this.#content.observe(this, { childList: true, characterData: true, subtree: true });
  }

  connectedCallback(): void {
    // While the page is being parsed, the element's content may not have arrived.
    if (document.readyState !== "loading") this.#sight.observe(this);
    else document.addEventListener("DOMContentLoaded", () => this.#sight.observe(this), { once: true });
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
    this.#stop();
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now) return;
    if (name === "theme") {
      this.#root.querySelector("div")?.setAttribute("data-theme", now ?? "");
    } else if (name === "link") {
      this.#reset();
    } else {
      this.#newReleases.add(name);
      if (this.#stop()) void this.#start();
    }
  }

  async #start(): Promise<void> {
    this.#sight.disconnect();
    const open = await load(site).catch(() => undefined);
    const fragment = this.getAttribute("link");
    const link = fragment === null ? null : await unpack(fragment);
    if (!this.isConnected || this.#playground) return;
    if (fragment !== this.getAttribute("link")) return this.#start();
    if (!open) {
      const message = Object.assign(document.createElement("p"), { role: "alert", textContent: LOAD_FAILURE });
      this.#root.replaceChildren(document.createElement("slot"), message);
      return;
    }
    const container = document.createElement("div");
    container.dataset.theme = this.getAttribute("theme") ?? "";
    this.#root.replaceChildren(container);
    const release = (name: string) => (this.#saved && !this.#newReleases.has(name) ? null : this.getAttribute(name));
    this.#playground = open(container, {
      embedded: true,
      pageUrl: site,
      readonly: this.hasAttribute("readonly"),
      panels: this.getAttribute("panels"),
      text: dedent((this.querySelector("pre") ?? this).textContent ?? ""),
      saved: this.#saved ?? null,
      link: this.#saved ? null : link,
      source: release("from"),
      target: release("to"),
      // A listener may remove this element, which must wait until the playground has finished drawing.
      onReport: (report) => queueMicrotask(() => this.#announce(report)),
    });
    this.#newReleases.clear();
  }

  /** Returns whether a playground was running. */
  #stop(): boolean {
    if (!this.#playground) return false;
    this.#saved = this.#playground.save();
    this.#playground.destroy();
    this.#playground = undefined;
    this.#root.replaceChildren(document.createElement("slot"));
    return true;
  }

  /** The host page has given other text, which replaces the reader's. */
  #reset(): void {
    const wasRunning = this.#stop();
    this.#saved = undefined;
    if (wasRunning) void this.#start();
  }

  #announce(report: unknown): void {
    this.report = report;
    this.dispatchEvent(new CustomEvent("corefile-report", { detail: report, bubbles: true, composed: true }));
  }
}

/** Drops the blank lines and the indentation that belong to the surrounding HTML. */
function dedent(text: string): string {
  const lines = text.trimEnd().split("\n");
  const written = lines.filter((line) => line.trim());
  const margin = written.reduce((least, line) => Math.min(least, line.search(/\S/)), Number.POSITIVE_INFINITY);
  const first = lines.findIndex((line) => line.trim());
  return first < 0 ? "" : lines.slice(first).reduce((all, line) => `${all}${line.slice(margin)}\n`, "");
}

if (!customElements.get("corefile-migrate")) customElements.define("corefile-migrate", CorefileMigrate);
