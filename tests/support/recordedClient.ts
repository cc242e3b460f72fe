import { KubeClient } from '../../src/kube/client.ts';

const CLUSTER_SCOPED = /^(Cluster(Role|RoleBinding)|CustomResourceDefinition|Namespace)$/;
const ALWAYS_SERVED = ['v1/Secret', 'v1/Service'].map((id) => ({ apiVersion: 'v1', kind: id.split('/')[1] }));

/** A read-only API server that holds these objects. Paths that match `forbidden` get 403. */
export function recordedClient(objects, forbidden = /^$/) {
  const plural = ({ kind }) => `${kind.toLowerCase()}s`;
  return new KubeClient(async (url) => {
    const [path] = url.split('?');
    if (forbidden.test(path)) return Response.json({ message: 'forbidden' }, { status: 403 });
    if (path === '/version') return Response.json({ gitVersion: 'v1.34.3' });
    const [, core, grouped, namespace, resource, name] =
      /^\/(?:api\/(v1)|apis\/([^/]+\/[^/]+))(?:\/namespaces\/([^/]+))?(?:\/([^/]+))?(?:\/([^/]+))?$/.exec(
        path,
      );
    const inGroup = (all) => all.filter(({ apiVersion }) => apiVersion === (core ?? grouped));
    const resources = inGroup([...objects, ...ALWAYS_SERVED]).map((object) => ({
      name: plural(object),
      kind: object.kind,
      namespaced: !CLUSTER_SCOPED.test(object.kind),
    }));
    const items = inGroup(objects).filter(
      (object) => plural(object) === resource && (!namespace || object.metadata.namespace === namespace),
    );
    const answer = name
      ? items.find(({ metadata }) => metadata.name === name)
      : resource
        ? { metadata: {}, items }
        : resources.length && { resources };
    return answer ? Response.json(answer) : Response.json({ message: 'not found' }, { status: 404 });
  });
}
