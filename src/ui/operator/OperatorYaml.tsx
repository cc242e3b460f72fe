import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Kind } from '../../kube/kinds.ts';
import { nameOf, type KubeObject } from '../../kube/objects.ts';
import { toYaml } from '../../kube/yaml.ts';
import type { Operator } from '../../olm/classic/operators.ts';
import { Csvs, InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import { YamlView } from '../components/YamlView.tsx';
import { useHost } from '../host.ts';

export function OperatorYaml({ operator: { subscription, plan, csv } }: { operator: Operator }) {
  return (
    <div className="oh-stack">
      {subscription && <ObjectYaml kind={Subscriptions} object={subscription} />}
      {plan && <ObjectYaml kind={InstallPlans} object={plan} />}
      {csv && <ObjectYaml kind={Csvs} object={csv} />}
    </div>
  );
}

/** Watches carry objects in brief, so the whole one is read. */
function ObjectYaml({ kind, object }: { kind: Kind; object: KubeObject }) {
  const { client } = useHost();
  const { name, namespace, uid, resourceVersion } = object.metadata;
  const { data, error } = useQuery({
    queryKey: ['yaml', uid, resourceVersion],
    queryFn: async () => {
      const whole = await client.find(kind, name, namespace);
      delete whole?.metadata.managedFields;
      return whole ? toYaml(whole) : '';
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <section className="oh-checks">
      <h3>
        <span className="oh-subtle">{kind.kind}</span> <strong>{nameOf(object)}</strong>
      </h3>
      {error ? <p>{error.message}</p> : data && <YamlView yaml={data} />}
    </section>
  );
}
