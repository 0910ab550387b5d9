// CodeMirror behind the few calls that the app makes. The app's lexer colours it, so there is one grammar.

import { history, historyKeymap, isolateHistory, standardKeymap } from "@codemirror/commands";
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
  let isNewDocument = false;

  function handOver(): void {
    clearTimeout(pause);
    pause = undefined;
    notify("edit", view.state.doc.toString());
  }

  function onUpdate({ state, docChanged, selectionSet, transactions }: ViewUpdate): void {
    if (transactions.some((transaction) => transaction.annotation(fromApp))) return;
    isNewDocument ||= transactions.some((it) => it.isUserEvent("input.paste") && replacesAll(it));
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
      // None of these takes Tab, so the keyboard can always leave.
      keymap.of([...standardKeymap, ...historyKeymap, { key: "F8", run: nextDiagnostic, shift: previousDiagnostic }]),
      language,
      lineNumbers(),
      lintGutter(),
      history(),
      placeholder(readonly ? "" : "Paste a Corefile, a ConfigMap or Helm values"),
      EditorState.readOnly.of(readonly),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(onUpdate),
      EditorView.domEventHandlers({
        // The app opens dropped files itself.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
        // Chrome would wrap text typed over a selection in an inline style, which a strict policy reports.
        beforeinput: ({ inputType, data }, { state }) => {
          if (inputType !== "insertText" || !data || state.selection.main.empty || state.readOnly) return false;
          view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
          return true;
        },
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
      isNewDocument = !readonly;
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
      if (isNewDocument) scrollNear(view, marks[0]?.[0] ?? 0);
      isNewDocument = false;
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

function replacesAll({ startState: { doc, selection } }: Transaction): boolean {
  return selection.main.to - selection.main.from === doc.length;
}

/** In a long manifest the first finding is where the Corefile is. Only the editor scrolls, not the page. */
function scrollNear(view: EditorView, position: number): void {
  requestAnimationFrame(() => {
    const { top } = view.lineBlockAt(Math.min(position, view.state.doc.length));
    const { clientHeight } = view.scrollDOM;
    view.scrollDOM.scrollTop = top < clientHeight * 0.8 ? 0 : top - clientHeight / 4;
  });
}
