import { TextArea, TextInput, type TextInputProps } from '@patternfly/react-core';
import { useLayoutEffect, useRef, useState, type SyntheticEvent } from 'react';

type Passed = 'id' | 'name' | 'aria-label' | 'aria-describedby' | 'validated' | 'placeholder' | 'isDisabled';

interface Props extends Pick<TextInputProps, Passed> {
  value: string;
  onChange: (text: string) => void;
  /** For as long as it holds one line. */
  singleLine?: Pick<TextInputProps, 'inputMode' | 'list' | 'onFocus'>;
  isSecret?: boolean;
}

/** A text input drops line breaks, so this one becomes a text area once it is given any. */
export function LinesInput({ value, onChange, singleLine, isSecret, ...shared }: Props) {
  const [isArea, setIsArea] = useState(false);
  const area = useRef<HTMLTextAreaElement>(null);
  const caret = useRef<number>();
  // It stays one when its last break is deleted, or the focus would be lost.
  if (!isArea && /[\r\n]/.test(value)) setIsArea(true);
  useLayoutEffect(() => {
    if (caret.current === undefined) return;
    area.current?.focus();
    area.current?.setSelectionRange(caret.current, caret.current);
  }, [isArea]);

  function insert(event: SyntheticEvent<HTMLInputElement>, text: string) {
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.currentTarget;
    const head = value.slice(0, selectionStart ?? undefined) + text.replace(/\r\n?/g, '\n');
    caret.current = head.length;
    onChange(head + value.slice(selectionEnd ?? value.length));
  }
  // One line that was copied with its line ending is still one line.
  const insertLines = (event: SyntheticEvent<HTMLInputElement>, text: string) => {
    if (/[\r\n]/.test(text.trimEnd())) insert(event, text);
  };

  if (isArea) {
    // A text area reports every break as \n.
    const isCrlf = value.includes('\r\n') && !/(^|[^\r])\n/.test(value);
    return (
      <TextArea
        {...shared}
        ref={area}
        rows={6}
        resizeOrientation="vertical"
        spellCheck={false}
        className={isSecret ? 'oh-secret' : undefined}
        value={value.replace(/\r\n?/g, '\n')}
        onChange={(_event, text) => onChange(isCrlf ? text.replaceAll('\n', '\r\n') : text)}
      />
    );
  }
  return (
    <TextInput
      {...shared}
      {...singleLine}
      type={isSecret ? 'password' : 'text'}
      autoComplete={isSecret ? 'new-password' : 'off'}
      value={value}
      onChange={(_event, text) => onChange(text)}
      onPaste={(event) => insertLines(event, event.clipboardData.getData('text/plain'))}
      onDrop={(event) => insertLines(event, event.dataTransfer.getData('text/plain'))}
      onBeforeInput={(event) => insertLines(event, event.data)}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && event.shiftKey) insert(event, '\n');
      }}
    />
  );
}
