import { expect, test } from 'vitest';
import { recordedClient } from '../../tests/support/recordedClient.ts';
import { ClusterRoleBindings, Deployments, headerOf } from '../kube/kinds.ts';
import { Csvs, Subscriptions } from '../olm/kinds.ts';
import { ClusterExtensions } from '../olm/v1/types.ts';
import { auditOperators } from './audit.ts';

const runsAs = (serviceAccountName) => ({ template: { spec: { serviceAccountName } } });
const objects = [
  { ...headerOf(Subscriptions, 'sub', 'a'), spec: { name: 'lathe' }, status: { installedCSV: 'lathe.v1' } },
  {
    ...headerOf(Csvs, 'lathe.v1', 'a'),
    spec: { install: { spec: { deployments: [{ spec: runsAs('lathe') }] } } },
  },
  { ...headerOf(Subscriptions, 'waits', 'a'), spec: { name: 'waits' } },
  {
    ...headerOf(ClusterExtensions, 'drill'),
    spec: { namespace: 'b', source: { catalog: { packageName: 'drill' } } },
  },
  { ...headerOf(Deployments, 'drill', 'b'), spec: runsAs('drill') },
  {
    ...headerOf(ClusterRoleBindings, 'boss'),
    roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'ServiceAccount', name: 'drill', namespace: 'b' }],
  },
];
const verdicts = ({ operators }) => operators.map((found) => `${found.package} ${found.clusterAdmin}`);

test("covers both OLMs' operators, in all namespaces or one", async () => {
  const client = recordedClient(objects);
  expect(verdicts(await auditOperators(client))).toEqual(['lathe false', 'waits null', 'drill true']);
  expect(verdicts(await auditOperators(client, 'b'))).toEqual(['drill true']);
});

test('says what the user may not read, and calls nobody harmless then', async () => {
  const audit = await auditOperators(recordedClient(objects, /cluster(rolebinding|extension)s/), 'a');
  expect(verdicts(audit)).toEqual(['lathe null', 'waits null']);
  expect(audit.unread).toEqual(['ClusterRoleBinding', 'ClusterExtension']);
  await expect(auditOperators(recordedClient(objects, /subscriptions/))).rejects.toThrow('forbidden');
});
