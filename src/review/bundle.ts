import type { ConfigMap, Manifest } from '../kube/objects.ts';
import { bytesOfBase64, fromBase64 } from '../text/base64.ts';
import { parseDocuments } from '../text/documents.ts';
import { textAt } from '../text/json.ts';
import { t } from '../text/translate.ts';

// The largest real bundles unpack to about 5 MB.
const MAX_BYTES = 64 * 1024 * 1024;

const tooLarge = () => new Error(t('it is larger than any real bundle'));

/** The manifests in one of OLM's unpack ConfigMaps. A bomb of gzip, aliases or nesting is refused. */
export async function decodeBundle({ data = {}, binaryData = {}, metadata }: ConfigMap): Promise<Manifest[]> {
  const budget = { bytes: MAX_BYTES };
  const compressed = metadata.annotations?.['olm.contentEncoding'] === 'gzip+base64';
  const unpacked = Object.values(binaryData).map(async (encoded) =>
    // opm encodes once, and the API's JSON once more.
    compressed ? gunzip(bytesOfBase64(atob(encoded)), budget) : fromBase64(encoded),
  );
  const texts = [...Object.values(data), ...(await Promise.all(unpacked))];
  return texts
    .flatMap(parseDocuments)
    .filter((document): document is Manifest =>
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
