import { useState } from 'react';
import { isNamespaceName } from '../../kube/objects.ts';
import { t } from '../../text/translate.ts';
import { NamespaceInput } from '../../ui/components/inputs/NamespaceInput.tsx';
import { useHost } from '../../ui/host.ts';

export default function ScopePicker({ onNamespace }: { onNamespace: (name: string | undefined) => void }) {
  const { activeNamespace = '' } = useHost();
  const [draft, setDraft] = useState<string>();
  function commit(name: string) {
    setDraft(undefined);
    if (name === '' || isNamespaceName(name)) onNamespace(name || undefined);
  }
  return (
    <NamespaceInput
      label={t('Scope')}
      placeholder={t('All namespaces')}
      value={draft ?? activeNamespace}
      onChange={setDraft}
      onCommit={commit}
    />
  );
}
