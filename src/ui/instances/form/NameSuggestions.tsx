import { useQuery } from '@tanstack/react-query';
import { useContext } from 'react';
import { keyOf, nameOf } from '../../../kube/objects.ts';
import { ignoring } from '../../../kube/transport.ts';
import { findKind, useListableKinds } from '../../cluster/useListableKinds.ts';
import { useHost } from '../../host.ts';
import { FormContext } from './formContext.ts';

/** The names of the objects that a descriptor refers to, as `Kind`, `group:version:Kind`, and either with `?selector`. */
export function NameSuggestions({ id, reference }: { id: string; reference: string }) {
  const { client } = useHost();
  const { namespace } = useContext(FormContext);
  const [name = '', labelSelector] = reference.split('?');
  const kind = findKind(useListableKinds(), name);
  const { data = [] } = useQuery({
    queryKey: ['names', kind, namespace, labelSelector],
    queryFn: () =>
      (kind
        ? client.list({ kind, namespace, labelSelector, view: 'metadata' }).catch(ignoring(400, 403))
        : undefined) ?? [],
  });
  return (
    <datalist id={id}>
      {data.map((object) => (
        <option key={keyOf(object)} value={nameOf(object)} />
      ))}
    </datalist>
  );
}
