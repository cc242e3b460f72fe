import { CORE_SCHEMA, loadAll, Type } from 'js-yaml';
import type { ConfigMap, Manifest } from '../kube/objects';
import { bytesOfBase64, fromBase64 } from '../text/base64';
import { dropNulls, textAt } from '../text/json';
import { t } from '../text/translate';

// The largest real bundles unpack to about 5 MB, and nest about 40 deep.
const MAX_BYTES = 64 * 1024 * 1024;
const MAX_NODES = 3_000_000;
const MAX_DEPTH = 200;

// Kubernetes keeps timestamps as text, and honours merge keys.
const merge = new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' });
const SCHEMA = CORE_SCHEMA.extend({ implicit: [merge] });

const tooLarge = () => new Error(t('it is larger or deeper than any real bundle'));

/** The manifests in one of OLM's unpack ConfigMaps. A bomb of gzip, aliases or nesting is refused. */
export async function decodeBundle({ data = {}, binaryData = {}, metadata }: ConfigMap): Promise<Manifest[]> {
  const budget = { bytes: MAX_BYTES, nodes: MAX_NODES };
  const compressed = metadata.annotations?.['olm.contentEncoding'] === 'gzip+base64';
  const unpacked = Object.values(binaryData).map(async (encoded) =>
    // opm encodes once, and the API's JSON once more.
    compressed ? gunzip(bytesOfBase64(atob(encoded)), budget) : fromBase64(encoded),
  );
  const texts = [...Object.values(data), ...(await Promise.all(unpacked))];
  // js-yaml reads megabytes of CRDs ten times faster than the YAML library that we write with.
  const documents = texts.flatMap((text): unknown[] =>
    text.startsWith('{"') ? [JSON.parse(text)] : loadAll(text, null, { schema: SCHEMA, json: true }),
  );
  spend(documents, budget, 0);
  return dropNulls(documents).filter((document): document is Manifest =>
    Boolean(textAt(document, 'kind') && textAt(document, 'metadata', 'name')),
  );
}

async function gunzip(bytes: Uint8Array<ArrayBuffer>, budget: { bytes: number }): Promise<string> {
  const metered = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((budget.bytes -= chunk.length) < 0) throw tooLarge();
      output.enqueue(chunk);
    },
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')).pipeThrough(metered),
  ).text();
}

function spend(value: unknown, budget: { nodes: number }, depth: number): void {
  if (--budget.nodes < 0 || depth > MAX_DEPTH) throw tooLarge();
  if (typeof value === 'object' && value)
    for (const child of Object.values(value)) spend(child, budget, depth + 1);
}
