import { startHub } from '../../tests/support/hub';
import { writeCatalog } from './catalog';

/** The tests write to a cluster, so they use a sandbox unless this one setting names another. */
export default async function globalSetup() {
  const named = process.env.OPERATOR_HUB_TEST_KUBECONFIG;
  const hub = await startHub(named ? ['--kubeconfig', named] : ['sandbox', '--catalog', writeCatalog()]);
  process.env.HUB_UNDER_TEST = JSON.stringify({
    url: hub.url,
    origin: hub.origin,
    kubeconfig: named ?? hub.kubeconfig,
  });
  return () => hub.stop();
}
