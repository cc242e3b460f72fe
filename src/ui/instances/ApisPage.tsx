import { Button, PageSection } from '@patternfly/react-core';
import { Link } from 'react-router';
import { hasObjects } from '../../kube/collection.ts';
import { keyOf, nameOf } from '../../kube/objects.ts';
import { ALL_NAMESPACES } from '../../olm/installModes.ts';
import { Csvs } from '../../olm/kinds.ts';
import { csvsQuery, homeNamespaceOf } from '../../olm/operators.ts';
import { titleOf } from '../../olm/packages.ts';
import { offeredApisOf } from '../../olm/wishes.ts';
import { groupBy } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Loading, Notice, Unreadable } from '../components/PageStates.tsx';
import { SimpleTable } from '../components/SimpleTable.tsx';
import { Trail } from '../components/Trail.tsx';
import { useUrlParams } from '../components/useUrlParams.ts';
import { useHost } from '../host.ts';
import { usePaths } from '../paths.ts';
import { Instances } from './Instances.tsx';

// With copies switched off, OpenShift keeps one copy of each global operator here.
const SHARED_COPIES = 'openshift';

/** What can be created in a namespace, also through operators that run elsewhere and that the user cannot see. */
export default function ApisPage() {
  const { activeNamespace } = useHost();
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const wide = useSnapshot([csvsQuery()]);
  const namespaces = activeNamespace ? [activeNamespace] : wide.onlyIn;
  const near = useSnapshot(
    namespaces
      ? [...namespaces, SHARED_COPIES].map((namespace) => ({ kind: Csvs, namespace, view: 'brief' }))
      : [],
  );
  const { snapshot, loading, main } = namespaces ? near : wide;
  const csvs = snapshot.list(Csvs).filter((csv) => csv.status?.phase === 'Succeeded');
  const installs = [...groupBy(csvs, (csv) => `${homeNamespaceOf(csv)}/${nameOf(csv)}`)];
  const [opened] = installs.find(([key]) => key === params.get('operator'))?.[1] ?? [];
  const rows = installs.flatMap(([key, [csv]]) =>
    offeredApisOf(csv).map(({ name, title }) => ({
      key: `${key} ${name}`,
      cells: [
        <Button key="api" variant="link" isInline onClick={() => setParams({ operator: key, api: name })}>
          {title}
        </Button>,
        name,
        `${titleOf(nameOf(csv), csv.spec)} (${homeNamespaceOf(csv)})`,
        <Link key="create" to={paths.newInstance(name, { csv: keyOf(csv) })}>
          {t('Create {{title}}', { title })}
        </Link>,
      ],
    })),
  );
  const title = t('Provided APIs');
  const back = opened && (
    <Button variant="secondary" onClick={() => setParams({ operator: '', api: '' })}>
      {t('All APIs')}
    </Button>
  );
  return (
    <>
      <PageHeader
        title={title}
        subtitle={t('What the operators that watch your namespaces can run for you.')}
        breadcrumb={<Trail links={[[t('Installed'), paths.installed]]} current={title} />}
        actions={back}
      />
      <PageSection hasBodyWrapper={false}>
        {opened ? (
          <Instances
            apis={offeredApisOf(opened)}
            provider={{ csv: keyOf(opened) }}
            targets={namespaces ?? [ALL_NAMESPACES]}
          />
        ) : rows.length > 0 ? (
          <SimpleTable
            label={title}
            columns={[t('Kind'), t('API'), t('Operator'), t('Action')]}
            rows={rows}
          />
        ) : loading || wide.loading ? (
          <Loading />
        ) : hasObjects(main) ? (
          <Notice title={t('No operator provides an API here')} />
        ) : (
          <Unreadable collection={main} />
        )}
      </PageSection>
    </>
  );
}
