import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useRef, useState } from 'react';
import { t } from '../../text/translate.ts';

const token = (name: string) => `var(--pf-t--global--${name})`;

const LOOKS = [
  EditorView.theme({
    '&': { fontSize: token('font--size--body--default') },
    '.cm-scroller': { fontFamily: token('font--family--mono') },
    '.cm-content': { minHeight: '20rem', caretColor: 'currentColor' },
    '.cm-gutters': { background: 'none', border: 0, color: token('text--color--subtle') },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: token('text--color--link--default') },
      { tag: tags.comment, color: token('text--color--subtle') },
    ]),
  ),
];

/** It keeps its own text from `initial` on. */
export default function YamlEditor({
  initial,
  onChange,
}: {
  initial: string;
  onChange: (text: string) => void;
}) {
  const host = useRef<HTMLDivElement>(null);
  const [first] = useState({ initial, onChange });
  useEffect(() => {
    if (!host.current) return;
    // In a shadow root its styles are adopted sheets, which a policy against inline styles allows.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open' });
    const view = new EditorView({
      root,
      parent: root,
      doc: first.initial,
      extensions: [
        ...[
          LOOKS,
          yaml(),
          history(),
          lineNumbers(),
          EditorView.lineWrapping,
          keymap.of([...defaultKeymap, ...historyKeymap]),
        ],
        EditorView.contentAttributes.of({ 'aria-label': t('YAML') }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && first.onChange(state.doc.toString()),
        ),
      ],
    });
    return () => view.destroy();
  }, [first]);
  // Outside the shadow root this looks like a plain div, so the console would take a typed `n` for its shortcut.
  // That listens to keyup alone; keydown has to get through, or the console logs the user out as idle.
  return (
    <div
      ref={host}
      className="oh-editor"
      onKeyUp={(event) => {
        if (event.key.length === 1) event.stopPropagation();
      }}
    />
  );
}
