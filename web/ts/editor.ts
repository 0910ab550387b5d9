// CodeMirror behind the few calls that the app makes. The app's lexer colours it, so there is one grammar.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import type { Diagnostic } from "@codemirror/lint";
import { forEachDiagnostic, lintGutter, nextDiagnostic, previousDiagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import editorStyles from "editor.css";
import type { Editor, Notify } from "playground";
import { language, sentence } from "./language.ts";
import { exactLineEnds } from "./line-ends.ts";

/** Longer text is handed to the app only when typing pauses. */
const LARGE_TEXT = 300_000;
const PAUSE_MS = 300;

const fromApp = Annotation.define<boolean>();
const sheet = new CSSStyleSheet();
sheet.replaceSync(editorStyles);

export function createEditor(parent: Element, label: string, readonly: boolean, notify: Notify): Editor {
  const ids = new WeakMap<Diagnostic, string>();
  let pause: ReturnType<typeof setTimeout> | undefined;
  let hasText = false;

  function handOver(): void {
    clearTimeout(pause);
    pause = undefined;
    notify("edit", view.state.doc.toString());
  }

  function onUpdate({ state, docChanged, selectionSet, transactions }: ViewUpdate): void {
    if (transactions.some((transaction) => transaction.annotation(fromApp))) return;
    if (docChanged && state.doc.length < LARGE_TEXT) {
      handOver();
    } else if (docChanged) {
      if (pause === undefined) notify("typing", "");
      clearTimeout(pause);
      pause = setTimeout(handOver, PAUSE_MS);
    } else if (selectionSet) {
      const { head } = state.selection.main;
      let id = "";
      forEachDiagnostic(state, (mark, from, to) => {
        if (from <= head && head <= to) id ||= ids.get(mark) ?? "";
      });
      if (id) notify("cursor", id);
    }
  }

  // In a shadow root CodeMirror adopts its styles. In a document it would need inline ones.
  const root = parent.attachShadow({ mode: "open" });
  const view = new EditorView({
    parent: root,
    root,
    extensions: [
      exactLineEnds,
      language,
      lineNumbers(),
      lintGutter(),
      history(),
      placeholder(readonly ? "" : "Paste a Corefile, a ConfigMap or Helm values"),
      keymap.of([...defaultKeymap, ...historyKeymap, { key: "F8", run: nextDiagnostic, shift: previousDiagnostic }]),
      EditorState.readOnly.of(readonly),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(onUpdate),
      EditorView.domEventHandlers({
        // The app opens dropped files itself.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
        // Whatever is clicked next must act on the newest text.
        blur: () => void (pause !== undefined && handOver()),
      }),
    ],
  });
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];

  return {
    setText(text) {
      // Loading an example can be undone, but not the first text of all.
      const undo = [Transaction.addToHistory.of(hasText && !readonly), isolateHistory.of("full")];
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: text },
        annotations: [fromApp.of(true), ...undo],
      });
      hasText = true;
    },
    setMarks(marks) {
      if (pause !== undefined) return;
      const diagnostics = marks.map(([from, to, severity, id, message]) => {
        const actions = [{ name: "Show finding", apply: () => notify("finding", id) }];
        const diagnostic = { from, to, severity, message, actions, renderMessage: () => sentence(message) };
        ids.set(diagnostic, id);
        return diagnostic;
      });
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    reveal(from, to, takeFocus) {
      if (to > view.state.doc.length) return;
      if (takeFocus) view.focus();
      view.dispatch({
        selection: { anchor: to, head: from },
        scrollIntoView: takeFocus,
        annotations: fromApp.of(true),
      });
    },
    destroy() {
      clearTimeout(pause);
      pause = undefined;
      view.destroy();
    },
  };
}
