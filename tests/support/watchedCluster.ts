import { vi } from 'vitest';
import { KubeClient } from '../../src/kube/client.ts';
import { groupOf } from '../../src/kube/kinds.ts';
import { Observer } from '../../src/observer/observer.ts';
import { brief } from '../../src/olm/brief.ts';

const PATH =
  /^\/(?:api\/v1|apis\/[^/]+\/[^/]+)(?:\/namespaces\/([^/]+))?(?:\/([^/]+))?(?:\/([^/]+))?(\/log)?$/;
const CLUSTER_SCOPED = /^(Cluster(Role|RoleBinding)|CustomResourceDefinition|Namespace)$/;

const pluralOf = ({ kind }) => `${kind.toLowerCase()}s`;

function isSelected({ metadata: { labels = {} } }, selector) {
  return (selector?.match(/[^,(]+(\([^)]*\))?/g) ?? []).every((term) => {
    const [, absent, key, values] = /^(!?)([^ =]+)(?:=| in \()?([^)]*)/.exec(term);
    return absent ? !(key in labels) : values ? values.split(',').includes(labels[key]) : key in labels;
  });
}

/** An Observer of these objects, for tests with fake timers. Its user may read only `onlyIn`, if that is given. */
export function watchedCluster(objects, { onlyIn, ...options } = {}) {
  const requests = [];
  const mayRead = (namespace) => !onlyIn || onlyIn.includes(namespace);

  function discovery() {
    const served = objects.flatMap(({ kind, spec, status }) =>
      kind === 'CustomResourceDefinition' && status.conditions.some(({ type }) => type === 'Established')
        ? spec.versions
            .filter(({ served }) => served)
            .map(({ name }) => [spec.group, name, spec.names.plural])
        : [],
    );
    const items = [...served, ['packages.operators.coreos.com', 'v1', 'packagemanifests']].map(
      ([name, version, resource]) => ({
        metadata: { name },
        versions: [{ version, resources: [{ resource }] }],
      }),
    );
    return { items };
  }

  function answer(url, { headers, body } = {}) {
    const [path, search] = url.split('?');
    const params = new URLSearchParams(search);
    if (path === '/apis') return discovery();
    if (path === '/version') return { gitVersion: 'v1.34.3' };
    if (body) return { status: { allowed: mayRead(JSON.parse(body).spec.resourceAttributes.namespace) } };
    const [, namespace, plural, named, log] = PATH.exec(path);
    const group = path.startsWith('/apis') ? path.split('/')[2] : '';
    const inGroup = objects.filter((object) => groupOf(object) === group);
    if (!plural) {
      const kinds = [...new Set(inGroup.map(({ kind }) => kind)), 'Secret', 'Service'];
      return {
        resources: kinds.map((kind) => ({
          kind,
          name: pluralOf({ kind }),
          namespaced: !CLUSTER_SCOPED.test(kind),
        })),
      };
    }
    if (!mayRead(namespace)) return 403;
    if (log) return 404;
    const name = named ?? /metadata\.name=(.*)/.exec(params.get('fieldSelector'))?.[1];
    const items = inGroup
      .filter((object) => pluralOf(object) === plural && isSelected(object, params.get('labelSelector')))
      .filter(({ metadata }) => !name || metadata.name === name)
      // The package server shows the global catalogs in every namespace.
      .filter(
        ({ metadata }) => !namespace || metadata.namespace === namespace || plural === 'packagemanifests',
      )
      .map((object) => (headers?.accept?.includes('Partial') ? { metadata: object.metadata } : object));
    return named ? (items[0] ?? 404) : { metadata: {}, items };
  }

  async function transport(url, request) {
    const told = answer(url, request);
    const [status, text] = typeof told === 'number' ? [told, '{}'] : [200, JSON.stringify(told)];
    // A real Response reads its body on ticks that fake timers do not wait for.
    return {
      ok: status === 200,
      status,
      headers: new Headers(),
      text: async () => text,
      json: async () => JSON.parse(text),
    };
  }
  const client = new KubeClient((url, request) => (requests.push(url), transport(url, request)));

  const watches = new Set();
  const list = ({ query, emit }) =>
    new KubeClient(transport).list(query).then(
      (found) => emit({ type: 'listed', objects: query.view === 'brief' ? found.map(brief) : found }),
      ({ code, message }) => emit({ type: 'failed', code, message }),
    );
  function watch(query, emit) {
    const opened = { query, emit };
    watches.add(opened);
    void list(opened);
    return () => watches.delete(opened);
  }
  const observer = new Observer(client, watch, options);
  const settle = () => vi.advanceTimersByTimeAsync(1000);

  async function follow(view, { records = true } = {}) {
    const { current, subscribe } = observer.observe(view, onlyIn);
    const shown = [];
    const stop = subscribe(() => records && current() && shown.push(current()));
    await settle();
    return { current, shown, stop };
  }

  async function change(object, edit) {
    edit(object);
    await Promise.all([...watches].filter(({ query }) => query.kind.kind === object.kind).map(list));
    await settle();
  }

  return { client, requests, watches, follow, change };
}
