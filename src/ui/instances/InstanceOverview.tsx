import type { ReactNode } from 'react';
import { argumentsOf, descriptorPath, marksOf } from '../../instances/hints.ts';
import { textOfValue, valueAt } from '../../instances/path.ts';
import { conditionsOf, statusWords } from '../../instances/status.ts';
import { headerOf } from '../../kube/kinds.ts';
import type { Condition, Manifest } from '../../kube/objects.ts';
import { toYaml } from '../../kube/yaml.ts';
import type { ApiDescription, Descriptor } from '../../model/bundle.ts';
import { isMap } from '../../text/exactJson.ts';
import { isRecord, listAt } from '../../text/json.ts';
import { t } from '../../text/translate.ts';
import { findKind, useListableKinds } from '../cluster/useListableKinds.ts';
import { Facts } from '../components/Facts.tsx';
import { ObjectLink } from '../components/ObjectLink.tsx';
import { ConditionTable } from '../components/tables/ConditionTable.tsx';
import { ExternalLink } from '../package/ExternalLink.tsx';

/** `object` has its passwords masked. */
export function InstanceOverview({
  object,
  description,
}: {
  object: Manifest;
  description?: ApiDescription;
}) {
  const described = (part: 'spec' | 'status', descriptors: Descriptor[] = []) =>
    descriptors.flatMap((descriptor): [string, ReactNode][] => {
      const value = valueAt(object[part], descriptorPath(descriptor));
      const marks = marksOf(descriptor);
      const isConditionTable = part === 'status' && descriptor.path === 'conditions';
      if (value === undefined || marks.includes('hidden') || isConditionTable) return [];
      return [
        [
          descriptor.displayName || (descriptor.path ?? ''),
          <DescribedValue key="value" value={value} marks={marks} namespace={object.metadata.namespace} />,
        ],
      ];
    });
  const { creationTimestamp, labels = {} } = object.metadata;
  return (
    <div className="oh-stack">
      <div className="oh-columns">
        <Facts
          facts={[
            [t('Status'), statusWords(object) || t('Its operator reports none.')],
            ...described('status', description?.statusDescriptors),
          ]}
        />
        <Facts
          facts={[
            [t('Created'), creationTimestamp],
            [t('Labels'), pairs(labels)],
            ...described('spec', description?.specDescriptors),
          ]}
        />
      </div>
      <ConditionTable conditions={conditionsOf(object)} />
    </div>
  );
}

const pairs = (fields: object) =>
  Object.entries(fields)
    .map(([key, value]) => `${key}=${textOfValue(value)}`)
    .join(', ');

function DescribedValue({
  value,
  marks,
  namespace,
}: {
  value: unknown;
  marks: string[];
  namespace?: string;
}) {
  const [reference] = argumentsOf(marks, 'io.kubernetes');
  if (marks.includes('io.kubernetes.conditions'))
    return <ConditionTable conditions={listAt(value) as Condition[]} />;
  if (typeof value === 'boolean') return value ? t('Yes') : t('No');
  if (typeof value === 'string' && marks.includes('org.w3:link'))
    return <ExternalLink href={value}>{value}</ExternalLink>;
  if (typeof value === 'string' && reference)
    return <Reference reference={reference} name={value} namespace={namespace} />;
  if (isRecord(value) && marks.includes('podStatuses'))
    return pairs(
      Object.fromEntries(Object.entries(value).map(([state, pods]) => [state, listAt(pods).length])),
    );
  if (isRecord(value) && marks.some((mark) => /^(selector|namespaceSelector)/.test(mark)))
    return pairs(isRecord(value.matchLabels) && !value.matchExpressions ? value.matchLabels : value);
  return isMap(value) || Array.isArray(value) ? (
    <pre className="oh-quote">{toYaml(value).trimEnd()}</pre>
  ) : (
    textOfValue(value)
  );
}

function Reference({ reference, name, namespace }: { reference: string; name: string; namespace?: string }) {
  const kind = findKind(useListableKinds(), reference.split('?')[0] ?? '');
  return kind ? (
    <>
      <span className="oh-subtle">{kind.kind}</span>{' '}
      <ObjectLink object={headerOf(kind, name, kind.namespaced ? namespace : undefined)} />
    </>
  ) : (
    name
  );
}
