// Colours for the editor, asked of the wasm module.

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin } from "@codemirror/view";
import { highlight } from "playground";

export const colours = ViewPlugin.define(
  (view) => ({
    decorations: paint(view),
    update({ docChanged, viewportChanged }) {
      if (docChanged || viewportChanged) this.decorations = paint(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

/** A message as text, with what stands between backticks set as code. */
export function sentence(message: string): HTMLElement {
  const paragraph = document.createElement("p");
  for (const [index, part] of message.split(/`([^`]+)`/).entries()) {
    paragraph.append(index % 2 ? Object.assign(document.createElement("code"), { textContent: part }) : part);
  }
  return paragraph;
}

export function link(href: string, text: string): HTMLElement {
  return Object.assign(document.createElement("a"), { href, textContent: text, target: "_blank", rel: "noreferrer" });
}

function paint(view: EditorView): DecorationSet {
  const ranges = new RangeSetBuilder<Decoration>();
  for (const visible of view.visibleRanges) {
    highlight(view.state.sliceDoc(visible.from, visible.to), (from, to, className) => {
      ranges.add(visible.from + from, visible.from + to, Decoration.mark({ class: className }));
    });
  }
  return ranges.finish();
}
