import { FormGroup, FormSelect, FormSelectOption, PageSection } from '@patternfly/react-core';
import { useState } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { textOfValue, withValue } from '../../instances/path.ts';
import { editablePart } from '../../instances/save.ts';
import { headerOf } from '../../kube/kinds.ts';
import { namespaceOf, type Manifest } from '../../kube/objects.ts';
import { initializationOf } from '../../olm/bundle/wishes.ts';
import type { Csv } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Trail } from '../components/Trail.tsx';
import { useHost } from '../host.ts';
import { usePaths } from '../paths.ts';
import { InstanceEditor } from './InstanceEditor.tsx';
import { WithApi, type ApiPage } from './WithApi.tsx';

export default function NewInstancePage() {
  return <WithApi>{(page) => <NewInstance {...page} />}</WithApi>;
}

/** One that the operator watches. An example's own is a leftover of its author's cluster. */
function startingNamespace(csv: Csv | undefined, wanted: (string | undefined)[]): string {
  const targets = csv?.metadata.annotations?.['olm.targetNamespaces']?.split(',').filter(Boolean) ?? [];
  const isWatched = (name: string | undefined) => name && (targets.length === 0 || targets.includes(name));
  return wanted.find(isWatched) ?? targets[0] ?? (csv ? namespaceOf(csv) : 'default');
}

function NewInstance({ api, name, provider, trail }: ApiPage) {
  const { activeNamespace } = useHost();
  const paths = usePaths();
  const navigate = useNavigate();
  const [params] = useSearchParams();
  const { kind, csv } = api;
  const first = csv && params.has('first') ? initializationOf(csv).resource : undefined;
  const examples = first ? [first] : api.examples;
  const [chosen, choose] = useState(0);
  const example = editablePart(examples[chosen] ?? { ...headerOf(kind, ''), spec: {} });
  const namespace = kind.namespaced
    ? startingNamespace(csv, [first?.metadata.namespace, activeNamespace])
    : undefined;
  const title = t('Create {{title}}', { title: api.title });
  return (
    <>
      <PageHeader
        title={title}
        subtitle={api.description?.description ?? kind.apiVersion}
        breadcrumb={<Trail links={trail} current={title} />}
      />
      <PageSection hasBodyWrapper={false}>
        {examples.length > 1 && (
          <FormGroup label={t('Start from example')} fieldId="example" className="oh-narrow">
            <FormSelect id="example" value={chosen} onChange={(_event, index) => choose(Number(index))}>
              {examples.map((found, index) => (
                <FormSelectOption key={index} value={index} label={textOfValue(found.metadata.name)} />
              ))}
            </FormSelect>
          </FormGroup>
        )}
        <InstanceEditor
          key={chosen}
          api={api}
          initial={withValue(example, ['metadata', 'namespace'], namespace) as Manifest}
          onSaved={(object) => void navigate(paths.instance(name, object, provider))}
        />
      </PageSection>
    </>
  );
}
