import { useState } from 'react';
import { isNamespaceName } from '../../kube/objects';
import { t } from '../../text/translate';
import { NamespaceInput } from '../../ui/components/NamespaceInput';
import { useHost } from '../../ui/host';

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
