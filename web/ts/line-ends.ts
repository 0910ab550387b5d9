// CodeMirror would turn every line end into LF. Here a CR stays in the text, unseen, and acts as one with its LF.

import { cursorLineStart, selectLineStart } from "@codemirror/commands";
import { EditorSelection, EditorState, RangeSet, type Text } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, MatchDecorator, ViewPlugin } from "@codemirror/view";

const returns = new MatchDecorator({ regexp: /\r$/g, decoration: Decoration.replace({}) });

const hideReturns = ViewPlugin.define(
  (view) => ({
    decorations: returns.createDeco(view),
    update(update) {
      if (update.docChanged || update.viewportChanged) this.decorations = returns.createDeco(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

/** Arrow keys, Backspace and Delete take a CRLF in one step. */
const wholeLineEnds = EditorView.atomicRanges.of(({ state: { doc, selection } }) => {
  const { number } = doc.lineAt(selection.main.head);
  const near = [number - 1, number].filter((line) => line >= 1).map((line) => doc.line(line).to);
  return RangeSet.of(
    near.filter((end) => splitsLineEnd(doc, end)).map((end) => Decoration.mark({}).range(end - 1, end + 1)),
  );
});

const cursorBeforeReturn = EditorState.transactionFilter.of((transaction) => {
  if (!transaction.selection) return transaction;
  const { anchor, head } = transaction.newSelection.main;
  const settle = (position: number) => position - Number(splitsLineEnd(transaction.newDoc, position));
  if (settle(anchor) === anchor && settle(head) === head) return transaction;
  return [transaction, { selection: EditorSelection.single(settle(anchor), settle(head)), sequential: true }];
});

/** A new line takes its neighbour's line end and indentation. */
function breakLine(view: EditorView): boolean {
  const { doc, selection, readOnly } = view.state;
  if (readOnly) return false;
  const line = doc.lineAt(selection.main.from);
  const usesReturn = splitsLineEnd(doc, line.number < doc.lines ? line.to : line.from - 1);
  const indentation = /^[ \t]*/.exec(doc.sliceString(line.from, selection.main.from))?.[0] ?? "";
  const insertion = view.state.replaceSelection((usesReturn ? "\r\n" : "\n") + indentation);
  view.dispatch(insertion, { scrollIntoView: true, userEvent: "input" });
  return true;
}

/** CodeMirror's Home goes to the end of the indentation, and on a blank line it would take the CR for part of that. */
function isOnBlankLine({ state: { doc, selection } }: EditorView): boolean {
  return doc.lineAt(selection.main.head).text.trim() === "";
}

function splitsLineEnd(doc: Text, position: number): boolean {
  return position > 0 && doc.sliceString(position - 1, position + 1) === "\r\n";
}

export const exactLineEnds = [
  EditorState.lineSeparator.of("\n"),
  hideReturns,
  wholeLineEnds,
  cursorBeforeReturn,
  keymap.of([
    { key: "Enter", run: breakLine, shift: breakLine },
    {
      key: "Home",
      run: (view) => isOnBlankLine(view) && cursorLineStart(view),
      shift: (view) => isOnBlankLine(view) && selectLineStart(view),
    },
  ]),
  // Every other invisible character is shown, since it may be why a file does not start.
  highlightSpecialChars({ specialChars: /(?![\t\r\n])[\p{Cc}\p{Cf}\u00a0\u2028\u2029](?<!\u200d)|\r(?!$)/gu }),
];
