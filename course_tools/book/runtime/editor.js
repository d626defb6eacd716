// The code editor. bundle.js packs it with CodeMirror into one module.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

export function createEditor({ code, label, descriptionId, onChange, onRun, onCheck }) {
  const bindKey = (key, action) => ({ key, run: () => (action(), true) });
  const view = new EditorView({
    doc: code,
    extensions: [
      keymap.of([bindKey("Shift-Enter", onRun), bindKey("Mod-Enter", onCheck)]),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      lineNumbers(),
      history(),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      closeBrackets(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": descriptionId }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(getCode())),
    ],
  });
  const getCode = () => view.state.doc.toString();
  return {
    element: view.dom,
    getCode,
    setCode: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
  };
}
