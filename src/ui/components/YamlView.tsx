import { ClipboardCopyButton, CodeBlock, CodeBlockAction, CodeBlockCode } from '@patternfly/react-core';
import { useId, useState } from 'react';
import { t } from '../../text/translate.ts';

export function YamlView({ yaml }: { yaml: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = () => void navigator.clipboard.writeText(yaml).then(() => setCopied(yaml));
  const actions = (
    <CodeBlockAction>
      <ClipboardCopyButton id={useId()} aria-label={t('Copy the YAML')} variant="plain" onClick={copy}>
        {copied === yaml ? t('Copied') : t('Copy')}
      </ClipboardCopyButton>
    </CodeBlockAction>
  );
  return (
    <CodeBlock actions={actions}>
      <CodeBlockCode>{yaml}</CodeBlockCode>
    </CodeBlock>
  );
}
