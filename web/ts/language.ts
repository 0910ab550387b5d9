// Colours and hover text for the editor, both asked of the wasm module.

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, hoverTooltip, ViewPlugin } from "@codemirror/view";
import { describe, highlight } from "playground";

const colours = ViewPlugin.define(
  (view) => ({
    decorations: paint(view),
    update({ docChanged, viewportChanged }) {
      if (docChanged || viewportChanged) this.decorations = paint(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

const releasesOnHover = hoverTooltip((view, position, side) => {
  const found = describe(view.state.doc.toString(), side < 0 ? position - 1 : position);
  if (!found) return null;
  const dom = sentence(found[2]);
  dom.className = "releases";
  return { pos: found[0], end: found[1], create: () => ({ dom }) };
});

export const language = [colours, releasesOnHover];

/** A message as text, with what stands between backticks set as code. */
export function sentence(message: string): HTMLElement {
  const paragraph = document.createElement("p");
  for (const [index, part] of message.split(/`([^`]+)`/).entries()) {
    paragraph.append(index % 2 ? Object.assign(document.createElement("code"), { textContent: part }) : part);
  }
  return paragraph;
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
