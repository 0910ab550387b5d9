// Hover and completion. The wasm module says what a word is or may be, and the catalog's help what it does.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  startCompletion,
} from "@codemirror/autocomplete";
import { StateEffect } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import plugins, { type Help } from "help.json";
import { complete, describe } from "playground";
import { link, sentence } from "./language.ts";

export interface Situation {
  target(): string;
  /** Each answer reads the whole text, so a longer one gets no completion. */
  maxLength: number;
  /** What the user did while this script was on its way, and so still waits for. */
  pointer: MouseEvent | undefined;
  hasTyped: boolean;
}

export function addTo(view: EditorView, { target, maxLength, pointer, hasTyped }: Situation): void {
  const hover = hoverTooltip(({ state }, position, side) =>
    tooltip(state.doc.toString(), side < 0 ? position - 1 : position, target()),
  );
  const source = (context: CompletionContext) =>
    context.state.doc.length < maxLength ? offer(context, target()) : null;
  // Nothing is selected at first, so Enter still breaks the line.
  const completion = autocompletion({ override: [source], icons: false, selectOnOpen: false });
  view.dispatch({ effects: StateEffect.appendConfig.of([hover, view.state.readOnly ? [] : completion]) });
  if (pointer && view.dom.matches(":hover")) {
    const { clientX, clientY } = pointer;
    const under = view.root.elementFromPoint(clientX, clientY);
    under?.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY, bubbles: true }));
  }
  if (hasTyped && view.hasFocus) startCompletion(view);
}

function tooltip(text: string, position: number, target: string): Tooltip | null {
  const found = describe(text, position, target);
  if (!found) return null;
  const [pos, end, plugin, option, releases] = found;
  const dom = card(helpOn(plugin, option));
  dom.append(
    sentence(releases),
    link(plugins[plugin]?.link ?? `https://coredns.io/plugins/${plugin}/`, "Upstream's page"),
  );
  return { pos, end, create: () => ({ dom }) };
}

function offer(context: CompletionContext, target: string): CompletionResult | null {
  if (!context.explicit && !context.matchBefore(/\w/)) return null;
  const found = complete(context.state.doc.toString(), context.pos, target);
  if (!found) return null;
  const [from, place, plugin, words] = found;
  const options = words.map((label) => {
    const help = place === "plugin" ? helpOn(label, null) : helpOn(plugin, label);
    return help ? { label, info: () => card(help) } : { label };
  });
  return { from, options, validFor: /^\w*$/ };
}

function helpOn(plugin: string, option: string | null): Help | undefined {
  return option === null ? plugins[plugin] : plugins[plugin]?.options?.[option.toLowerCase()];
}

function card(help: Help | undefined): HTMLElement {
  const card = Object.assign(document.createElement("div"), { className: "help" });
  if (!help) return card;
  card.append(
    sentence(help.says),
    Object.assign(document.createElement("pre"), { textContent: help.forms.join("\n") }),
  );
  return card;
}
