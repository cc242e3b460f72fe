import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { recordedClient } from '../../tests/support/recordedClient.ts';
import { hasShared, sharedPath } from '../../tests/support/shared.ts';
import { liveLookup } from '../kube/lookup.ts';
import { examineFile } from '../observer/examine.ts';
import { upgradeTarget } from '../olm/openshift/compatibility.ts';
import { contentsOf, savedCluster } from '../saved/read.ts';
import { loadReview } from './load.ts';

const contentsIn = (file) => contentsOf(file, readFileSync(sharedPath('faults', `${file}.json`), 'utf8'));
const findingsIn = async (file, ...scope) =>
  (await examineFile(savedCluster(file, contentsIn(file)), ...scope)).findings;
const textOf = (findings) => findings.map(({ code, message }) => `${code}: ${message}`).join('\n');

describe.skipIf(!hasShared)('on recordings', () => {
  test.each(['openshift/csv-apiversion', 'openshift/injected-ca'])('the plan in %s passes', async (file) => {
    const { objects } = contentsIn(file);
    const plan = objects.find(({ kind, spec }) => kind === 'InstallPlan' && !spec.approved);
    expect((await loadReview(liveLookup(recordedClient(objects)), plan)).concerns).toEqual([]);
  });

  test.each([
    ['doctor/gate-service-immutable', /clusterIP of Service rafter-metrics/],
    ['openshift/acm-policy', /gitops-managed: ACM OperatorPolicy cluster1\.install manages .*pumice/],
    ['openshift/odf-owned', /gitops-managed: Subscription odf-operator manages .*pumice/],
  ])('%s is told', async (file, words) => expect(textOf(await findingsIn(file))).toMatch(words));

  test("a bundle's RBAC in v1beta1 blocks no cluster upgrade", async () => {
    const findings = await findingsIn('openshift/rbac-v1beta1-installed', undefined, upgradeTarget('4.22'));
    expect(textOf(findings)).not.toContain('blocks-cluster-upgrade');
  });
});
