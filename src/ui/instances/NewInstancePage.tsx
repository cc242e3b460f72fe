import { FormGroup, FormSelect, FormSelectOption, PageSection } from '@patternfly/react-core';
import { useState } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { editablePart } from '../../actions/instances/save';
import { textOfValue, withValue } from '../../instances/path';
import { headerOf } from '../../kube/kinds';
import { namespaceOf, type Manifest } from '../../kube/objects';
import type { Csv } from '../../olm/types';
import { initializationOf } from '../../olm/wishes';
import { t } from '../../text/translate';
import { PageHeader } from '../components/PageHeader';
import { Trail } from '../components/Trail';
import { useHost } from '../host';
import { usePaths } from '../paths';
import { InstanceEditor } from './InstanceEditor';
import { WithApi, type ApiPage } from './WithApi';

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
