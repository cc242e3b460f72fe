const layer = (...names) => `^src/(${names.join('|')})/`;

const only = (name, ...allowed) => ({
  name: `${name}-imports`,
  severity: 'error',
  from: { path: layer(name) },
  to: {
    path: '^src/',
    pathNot: [layer(name, 'text', ...(name === 'kube' || name === 'text' ? [] : ['model'])), ...allowed],
  },
});

// The parts of kube/ that describe objects and do no I/O.
const KUBE_DATA = '^src/kube/(objects|kinds|labels|query|snapshot)\\.ts$';

module.exports = {
  forbidden: [
    only('text'),
    only('kube'),
    only('model', KUBE_DATA),
    only('olm', KUBE_DATA),
    only('catalog', layer('olm', 'kube')),
    only('review', layer('olm'), KUBE_DATA, '^src/kube/(lookup|transport)\\.ts$'),
    only('instances', layer('olm', 'kube')),
    only('doctor', layer('review', 'olm'), KUBE_DATA, '^src/kube/lookup\\.ts$'),
    only('saved', layer('doctor', 'review', 'olm', 'kube')),
    only('observer', layer('saved', 'doctor', 'review', 'olm', 'kube')),
    only('engine', layer('catalog', 'observer', 'doctor', 'review', 'olm', 'kube')),
    only(
      'actions',
      layer('catalog', 'engine', 'observer', 'instances', 'saved', 'doctor', 'review', 'olm', 'kube'),
    ),
    only(
      'ui',
      layer(
        'actions',
        'catalog',
        'engine',
        'observer',
        'instances',
        'saved',
        'doctor',
        'review',
        'olm',
        'kube',
      ),
    ),
    only('hosts', layer('ui', 'catalog', 'observer', 'olm', 'kube'), '^src/server/protocol\\.ts$'),
    only('kubeconfig', layer('kube')),
    only('server', layer('catalog', 'olm', 'kube', 'kubeconfig')),
    only('sandbox', layer('olm', 'kube', 'kubeconfig')),
    only(
      'cli',
      layer(
        'actions',
        'catalog',
        'engine',
        'observer',
        'saved',
        'doctor',
        'review',
        'olm',
        'kube',
        'kubeconfig',
        'server',
        'sandbox',
      ),
    ),
    {
      name: 'only-the-sandbox-command-knows-the-sandbox',
      severity: 'error',
      from: { pathNot: [layer('sandbox'), '^src/cli/commands/sandbox\\.ts$'] },
      to: { path: layer('sandbox') },
    },
    {
      // Or the tests of upgrades would hold the product's prediction to itself.
      name: 'the-v1-stand-in-resolves-by-itself',
      severity: 'error',
      from: { path: layer('sandbox') },
      to: { path: '^src/olm/v1/(resolve|catalogIndex)\\.ts$' },
    },
    {
      name: 'react-stays-in-the-pages',
      severity: 'error',
      from: { path: '^src/', pathNot: layer('ui', 'hosts') },
      to: { path: 'node_modules/(@types/)?(react|@patternfly|@tanstack)' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.tsx?$' },
    tsPreCompilationDeps: true,
  },
};
